"""What Python programs may rely on. Every later release must run this file as it is."""
import math
import pickle

import numpy as np
from scipy.integrate import solve_ivp

import pendula

LU, p, iflag = pendula.LUfac([[1, 2], [4, 2]])
assert LU.tolist() == [[4, 2], [0.25, 1.5]] and p.tolist() == [1, 1] and iflag == 0
c, iflag = pendula.Lsolve(LU, p, [5, 8])
x, iflag = pendula.Usolve(LU, c)
assert x.tolist() == [1, 2] and iflag == 0

for method in pendula.RadauIIA, pendula.DormandPrince5, pendula.DormandPrince8, pendula.Automatic:
    s = solve_ivp(lambda t, y: -y, (0, 1), [1], method=method, rtol=1e-9, atol=1e-9, first_step=0.01, max_step=0.5,
                  max_steps=1000, breakpoints=[0.5])
    assert abs(s.y[0, -1] - math.exp(-1)) < 1e-8

M, J = np.diag([1, 0]), np.array([[0, -1], [1, -1]])
for options in {"mass": M, "index": [1, 1], "jac": J}, {"mass_matrix": M, "var_index": [0, 1], "jac_sparsity": J}:
    s = solve_ivp(lambda t, y: J @ y, (0, 1), [1, 1], method=pendula.RadauIIA, rtol=1e-9, **options)
    assert abs(s.y[1, -1] - math.exp(-1)) < 1e-6

model = pickle.loads(pickle.dumps(pendula.Model("k = 1; x' = -k*x; x(0) = 1; output u = 2*x; when x < 0.5: mark")))
assert (model.names, model.outputs, model.parameters, model.index) == (["x"], ["u"], {"k": 1}, 0)
s = model.solve(t_end=2, at=[1], set={"k": 2}, method="auto", digits=16, rtol=1e-12, atol=1e-12, max_step=1, max_steps=99)
assert s.ok and s.status == "success" and s.message and s.t.tolist() == [1] and s.stats["accepted"] > 0
assert np.allclose([s["x"], s.y[0], s.columns["u"] / 2], math.exp(-2))
assert s.t_final == 2 and np.allclose(s.y_final, math.exp(-4))
assert np.allclose([s.events[0].t, s.events[0].line, s.events[0].y[0]], [math.log(2) / 2, 1, 0.5])

for runs in {"vary": {"k": [1, 2]}}, {"cases": {"k": [1, 2]}}:
    ends = model.sweep(**runs, t_end=1, set={"x(0)": 3}, method="auto", digits=12, rtol=1e-12, atol=1e-12, threads=1)
    assert ends.ok.all() and ends.messages == {} and ends.shape == (2,) and list(ends["status"]) == ["success"] * 2
    assert np.allclose(ends["x"], 3 * np.exp(-ends["k"])) and np.allclose(ends.columns["t_final"], 1)

try:
    pendula.Model("x(0) = 1\nx' = k")
    raise AssertionError("k is not defined")
except pendula.EquationError as error:
    assert isinstance(error, ValueError) and (error.line, error.column) == (2, 6)

import tempfile
import warnings

with tempfile.NamedTemporaryFile("w", suffix=".ode") as file:
    print("x' = -2*x; x(0) = 1; t_end = 3", file=file, flush=True)
    model = pendula.Model.load(file.name)
assert (model.f(0, model.y0).tolist(), model.jacobian(0, [1]).tolist(), model.t_end) == ([-2], [[-2]], 3)
s = model.solve(at=[1], digits="auto", budget=10, horizon=True)
assert (s.horizon, s.variable, s.line, s.remedy) == (1, None, None, "none") and s.method
assert math.isnan(model.solve(horizon=False).horizon) and model.solve(digits=40).ok
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    pendula.Model("x'' = -x; x(0) = 1; x'(0) = 0").solve(1000, rtol=0.1, atol=0.1)
assert [warning.category for warning in caught] == [pendula.HorizonWarning]

from scipy import sparse

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    s = solve_ivp(lambda t, y: -y, (0, 1), [1, 1e-9], method=pendula.RadauIIA, jac=lambda t, y: -sparse.identity(2))
assert abs(s.y[0, -1] - math.exp(-1)) < 1e-3 and [warning.category for warning in caught] == [RuntimeWarning]
try:
    pendula.Model("sir.ode")
    raise AssertionError("a path is no model")
except pendula.EquationError as error:
    assert "Model.load" in str(error)

assert pendula.Model("y' = 1; y(2) = 0", folder=".").t0 == 2

family = pendula.Model("k = 1; y' = k; y(0) = 0").sweep({"k": [1, 2]}, at=[1, 3])
assert list(family.t) == [1, 3] and abs(family.curves["y"][1, 1] - 6) < 1e-12
