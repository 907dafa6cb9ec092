"""Reproduces a run of ralg-gui."""

from pathlib import Path

import solvers
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression, build_design
from ralg_gui.model.spec import Factor, Spec, Term
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.reading import read_table
from ralg_gui.tables.table import Kind

# LAD of “Зарплата” on 10 rows: min Σ |yᵢ − a·xᵢ|.
# In the window: Optimal. Зарплата = −0.78764 + 1.96629 · Прожиточный минимум, with Q = 15.82191.
# Nodal descent stopped after 2 iterations because no nodal line descends from this node.

options = ImportOptions(
    separator='semicolon',
    decimal='comma',
    header_row=1,
    encoding='cp1251',
    kinds=(('Прожиточный минимум', Kind.NUMBER), ('Зарплата', Kind.NUMBER)),
)
table = read_table(Path('../inputs/wages-1251.csv'), options).table
data = Dataset('wages-1251.csv', table)
model = Spec(Factor('Зарплата'), terms=(Term.of('Прожиточный минимум'),))
design = build_design(Regression(data, model))
names = design.names
X = design.problem.X
y = design.problem.y

fit = solvers.fit(X, y)

for name, value in zip(names, fit.point):
    print(f"{name}: {value}")
print("objective:", fit.objective, "proved optimal:", fit.optimal)
