"""Reproduces a run of ralg-gui."""

from pathlib import Path

import solvers
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression, build_design
from ralg_gui.model.spec import Factor, Spec, Term
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.reading import read_table
from ralg_gui.tables.table import Kind
from solvers.ralg.method import RAlgorithm

# LAD of “foodexp” on 235 rows: min Σ |yᵢ − a·xᵢ|.
# In the window: Optimal. foodexp = 81.4822 + 0.560181 · income, with Q = 17559.933. Shor's
# r-algorithm stopped after 42 iterations because an iteration moved less than epsx (exit code 3).

options = ImportOptions(
    separator='comma',
    decimal='point',
    header_row=1,
    encoding='utf-8',
    kinds=(('income', Kind.NUMBER), ('foodexp', Kind.NUMBER)),
)
table = read_table(Path('../reference/engel.csv'), options).table
data = Dataset('engel.csv', table)
model = Spec(Factor('foodexp'), terms=(Term.of('income'),))
design = build_design(Regression(data, model))
names = design.names
X = design.problem.X
y = design.problem.y

fit = solvers.fit(X, y, method=RAlgorithm())

for name, value in zip(names, fit.point):
    print(f"{name}: {value}")
print("objective:", fit.objective, "proved optimal:", fit.optimal)
