"""Reproduces a run of ralg-gui."""

import solvers
from solvers.functions import ConvexFunction
from solvers.ralg.method import RAlgorithm

# In the window: Stopped 2.9e−17 above the known minimum. f = 2.9016016e−17. Shor's r-algorithm
# stopped after 47 iterations because an iteration moved less than epsx (exit code 3). Lower epsx
# and epsg to come closer.

function = ConvexFunction(name='smooth-ravine', dimension=2)
result = solvers.minimize(
    function,
    [3.0, -2.0],
    method=RAlgorithm(epsx=1e-08, q1=0.9),
)

print("x:", result.x)
print("objective:", result.objective)
