"""Reproduces a run of ralg-gui."""

from pathlib import Path

import solvers
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression, build_design
from ralg_gui.model.spec import Factor, Spec, Term
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.reading import read_table
from ralg_gui.tables.table import Kind
from solvers.nodal.methods import Nodal

# Quantile 0.9 of “foodexp” on 233 rows: min Σ cᵢ |yᵢ − a·xᵢ| (cᵢ is 1.8 above the fit, 0.2 below).
# In the window: Optimal. foodexp = 83.6997 + 0.661038 · income, with f = 6359.9142. Nodal descent
# stopped after 4 iterations because no nodal line descends from this node.

options = ImportOptions(
    separator='comma',
    decimal='point',
    header_row=1,
    encoding='utf-8',
    kinds=(('income', Kind.NUMBER), ('foodexp', Kind.NUMBER)),
)
table = read_table(Path('../reference/engel.csv'), options).table
# Excluded rows are counted from 0, below the header.
data = Dataset('engel.csv', table, excluded=frozenset([58, 137]))
model = Spec(Factor('foodexp'), terms=(Term.of('income'),))
design = build_design(Regression(data, model))
names = design.names
X = design.problem.X
y = design.problem.y

fit = solvers.fit(X, y, method=Nodal(start='cold'), tau=0.9, x0=[0.0, 1.0])

for name, value in zip(names, fit.point):
    print(f"{name}: {value}")
print("objective:", fit.objective, "proved optimal:", fit.optimal)
