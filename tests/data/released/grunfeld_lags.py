"""Reproduces a run of ralg-gui."""

from pathlib import Path

import solvers
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression, build_design
from ralg_gui.model.spec import Factor, Spec, Term, Transform
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.reading import read_table
from ralg_gui.tables.table import Kind

# LAD of “log(invest)” on 219 rows: min Σ wᵢ |yᵢ − a·xᵢ| (wᵢ is “capital”).
# In the window: Optimal. Q = 8194.4102. Nodal descent stopped after 36 iterations because no nodal
# line descends from this node.

options = ImportOptions(
    separator='comma',
    decimal='point',
    header_row=1,
    encoding='utf-8',
    kinds=(
        ('invest', Kind.NUMBER),
        ('value', Kind.NUMBER),
        ('capital', Kind.NUMBER),
        ('firm', Kind.CATEGORY),
        ('year', Kind.NUMBER),
    ),
)
table = read_table(Path('../reference/grunfeld.csv'), options).table
data = Dataset('grunfeld.csv', table)
model = Spec(
    Factor('invest', transform=Transform.LOG),
    terms=(
        Term.of('value', transform=Transform.LOG),
        Term.of('firm'),
        Term.of('invest', transform=Transform.LOG, lag=1),
        Term((Factor('capital'), Factor('year'))),
    ),
    weights='capital',
    bases=(('firm', 'IBM'),),
)
design = build_design(Regression(data, model))
names = design.names
X = design.problem.X
y = design.problem.y
weights = design.problem.weights

fit = solvers.fit(X, y, weights=weights)

for name, value in zip(names, fit.point):
    print(f"{name}: {value}")
print("objective:", fit.objective, "proved optimal:", fit.optimal)
