"""What release 1.2 added to the Python package. Every later release must run this file as it is."""
import math
import pathlib
import tempfile

import numpy as np

import pendula

# The line through (0, 1), (1, 4), (2, 5) has the slope 2 and the start 4/3.
line = pendula.Model("v = 1; x' = v; x(0) = 0")
fit = line.fit({"t": [0, 1, 1.5, 2], "x": [1, 4, math.nan, 5]}, free=["v", "x(0)"], sigma={"x": 1},
               bounds={"v": (0, None)}, set={"v": 3})
assert isinstance(fit, pendula.Fit) and fit.ok and fit.status == "success" and fit.fits and fit.exact
assert fit.undetermined == [] and fit.notes == [] and fit.runs > 0
assert np.allclose([fit.parameters["v"], fit.parameters["x(0)"], fit.sum_of_squares], [2, 4 / 3, 2 / 3])
assert np.allclose([fit.standard_errors["v"], fit.correlations[0, 1]], [math.sqrt(1 / 3), -math.sqrt(0.6)])
assert np.allclose([fit.fitted["x"][0], fit.residuals["x"][1]], [4 / 3, 2 / 3])

slopes = line.sensitivities(["v"], at=[1, 2], set={"v": 3})
assert slopes.ok and slopes.exact and np.allclose([slopes.t, slopes["x", "v"], slopes["x"]], [[1, 2], [1, 2], [3, 6]])

(rest,) = pendula.Model("x'' = 2 - 2*x - 3*x'; x(0) = 0; x'(0) = 0").equilibria(box={"x": (-2, 2)})
assert (rest.kind, rest.shape, rest.isolated) == ("stable", "node", True)
assert np.allclose([rest.state["x"], *rest.eigenvalues], [1, -1, -2])

assert np.isclose(pendula.Model("y'' = y; y(0) = 0; y(1) = 1").solve().solved["y'(0)"], 1 / math.sinh(1))

with tempfile.TemporaryDirectory() as folder:
    pathlib.Path(folder, "ramp.csv").write_text("xs,ys\n0,0\n2,4\n")
    model = pendula.Model('data "ramp.csv"; u[i]\' = i*interp1(xs, ys, t) for i = 1:2; u[i](0) = 0 for i = 1:2', folder)
assert np.allclose(model.solve(at=[2])["u[2]"], 8)
