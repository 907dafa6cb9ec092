"""A generated sample as data with its model set."""

from ralg_gui.model.coding import INTERCEPT
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.spec import Factor, Spec, Term
from ralg_gui.tables.table import Table
from solvers.samples import Recipe
from solvers.wording import counted


def generate(recipe: Recipe) -> Regression:
    sample = recipe.draw()
    width = sample.X.shape[1]
    names = ["x"] if width == 1 else [f"x{j + 1}" for j in range(width)]
    terms = tuple(map(Term.of, names)) or (Term.of("y", lag=1),)
    dataset = Dataset(
        "Generated data",
        Table.of_numbers({**dict(zip(names, sample.X.T.copy(), strict=True)), "y": sample.y}),
        notes=(f"Generated from seed {recipe.seed}, with {counted(int(sample.outliers.sum()), 'outlier')}.",),
        truth=dict(zip([INTERCEPT, *(term.name for term in terms)], sample.truth.tolist(), strict=True)),
    )
    return Regression(dataset, Spec(Factor("y"), terms))
