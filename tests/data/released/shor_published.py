"""Reproduces a run of ralg-gui."""

import solvers
from solvers.functions import ConvexFunction
from solvers.ralg.method import RAlgorithm

# In the window: Stopped 9e−11 above the known minimum. f = 22.600162. Shor's r-algorithm stopped
# after 145 iterations because an iteration moved less than epsx (exit code 3). Lower epsx and epsg
# to come closer.

function = ConvexFunction(name='shor')
result = solvers.minimize(
    function,
    function.start,
    method=RAlgorithm(epsg=1e-16, intp=500, scaling=False, finish=False),
)

print("x:", result.x)
print("objective:", result.objective)
