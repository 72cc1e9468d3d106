"""Fits, sensitivities, boundary values and equilibria."""
import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.optimize import least_squares
from support import model

from pendula import EquationError, Model


def test_a_fit_of_outputs_is_scipys():
    """A pendulum seen in a video, with gaps and shuffled rows."""
    random = np.random.default_rng(1)
    t = np.linspace(0, 10, 200)

    def places(x):
        g, c, start = x
        run = solve_ivp(lambda _, y: [y[1], -g * np.sin(y[0]) - c * y[1]], (0, 10), [start, 0], "DOP853", t, rtol=1e-12, atol=1e-12)
        return np.array([np.sin(run.y[0]), -np.cos(run.y[0])])

    data = places([9.8, 0.2, 2]) + 0.02 * random.standard_normal((2, 200))
    data[0, ::7] = np.nan
    right = least_squares(lambda x: (places(x) - data)[~np.isnan(data)] / 0.02, [9.8, 0.2, 2], jac="3-point", xtol=1e-12)
    errors = np.sqrt(np.diag(np.linalg.inv(right.jac.T @ right.jac)) * 2 * right.cost / (len(right.fun) - 3))

    rows = random.permutation(200)
    swing = Model("g = 3; c = 0; a'' = -g*sin(a) - c*a'; a(0) = 1; a'(0) = 0; output x = sin(a), y = -cos(a)")
    fit = swing.fit({"t": t[rows], "x": data[0, rows], "y": data[1, rows]}, ["g", "c", "a(0)"], sigma={"x": 0.02, "y": 0.02})
    assert fit.ok and fit.fits and fit.exact and not fit.undetermined
    np.testing.assert_allclose(list(fit.parameters.values()), right.x, rtol=1e-6)
    np.testing.assert_allclose(list(fit.standard_errors.values()), errors, rtol=1e-4)
    np.testing.assert_allclose(fit.fitted["y"], places(right.x)[1, rows], atol=1e-5)


def test_a_fit_warns_and_refuses():
    line = Model("a = 1; b = 1; x' = a + b; x(0) = 0")
    columns = {"t": [1, 2, 3, 4], "x": [3, None, 9, 12]}
    with pytest.warns(RuntimeWarning, match="do not determine a, b"):
        assert line.fit(columns, ["a", "b"]).undetermined == ["a", "b"]
    with pytest.warns(RuntimeWarning, match="bound"):
        assert line.fit(columns, "a", bounds={"a": (None, 4)}, set={"b": -2}).parameters == {"a": 4}
    with pytest.raises(EquationError, match="no parameter or start k"):
        line.fit(columns, ["k"])
    with pytest.raises(ValueError, match="each of the 4 times"):
        line.fit({**columns, "x": [1, 2]}, ["a"])
    with pytest.raises(ValueError, match="bounds names b"):
        line.fit(columns, ["a"], bounds={"b": (0, 1)})


def test_sensitivities_by_name():
    s = Model("k = 1; x' = -k*x; x(0) = 3").sensitivities(["k", "x(0)"], [2, 1], set={"k": 2})
    np.testing.assert_allclose(s["x", "k"], -s.t * 3 * np.exp(-2 * s.t), rtol=1e-11)
    np.testing.assert_allclose(s["x", "x(0)"], s["x"] / 3, rtol=1e-11)


def test_boundary_values_are_in_the_solution():
    assert model("cycle").solve().solved["T"] == pytest.approx(6.6632868593, abs=1e-10)
    none = Model("y'' = -4*exp(y); y(0) = 0; y(1) = 0").solve()
    assert not none.ok and "no solution" in none.message and none.solved == {} and len(none.t) == 0


@pytest.mark.parametrize("n", [1, 2, 3, 5, 8, 20])
def test_eigenvalues_are_numpys(n):
    random = np.random.default_rng(n)
    dense = random.standard_normal((n, n))
    for A in dense, dense + dense.T, dense - dense.T + np.eye(n), np.triu(dense, -1), np.round(dense) + 9 * np.eye(n) * np.arange(1, n + 1):
        rows = "; ".join(", ".join(map(str, row)) for row in A)
        entry = "A[i, j]" if n > 1 else "A[1]"
        linear = Model(f"A = [{rows}]; u[i]' = sum({entry}*u[j] for j = 1:{n}) for i = 1:{n}; u[i](0) = 0 for i = 1:{n}")
        (point,) = linear.equilibria(box={"u": (-1, 1)})
        distances = abs(point.eigenvalues[:, None] - np.linalg.eigvals(A))
        assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < 1e-11 * np.linalg.norm(A)
