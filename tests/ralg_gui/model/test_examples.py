from ralg_gui.model.design import build_design
from ralg_gui.model.examples import examples


def design_of(name):
    return build_design(examples()[name].load())


def test_the_listing_sets_splines_interactions_logarithms_quantiles_and_groups():
    growth = design_of("growth").spec
    assert growth.response.name == "log(weight)"
    assert [term.name for term in growth.terms] == ["spline(age, 4)", "sex", "spline(age, 4) × sex"]
    assert design_of("visits").spec.criterion.tau == 0.75
    assert sum(name.startswith("region: ") for name in design_of("survey").names) == 3
    spending = design_of("spending")
    assert spending.spec.group == "person" and spending.group_sizes.tolist() == [5] * 200
