"""Sparse Jacobians, whose pattern is taken at the start and may grow."""
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.integrate import solve_ivp

from pendula import Automatic, RadauIIA

stiff_methods = pytest.mark.parametrize("method", [RadauIIA, Automatic])


def rod(n):
    """The second difference, its slowest mode, and that mode's rate of decay."""
    A = sparse.diags([1.0, -2.0, 1.0], [-1, 0, 1], (n, n), "csr") * 1e6
    return A, np.sin(np.pi * np.arange(1, n + 1) / (n + 1)), 4e6 * np.sin(np.pi / 2 / (n + 1)) ** 2


@pytest.mark.parametrize("factor", [1, 1 + 1j])
def test_a_function_may_return_a_band(factor):
    A, mode, rate = rod(100_000)  # dense, it would take 80 GB
    A = factor * A
    s = solve_ivp(lambda t, y: A @ y, (0, 1 / rate), factor * mode, RadauIIA, jac=lambda t, y: A, t_eval=[1 / rate])
    assert_allclose(s.y[:, 0], factor * mode * np.exp(-factor), atol=1e-3)


@stiff_methods
@pytest.mark.parametrize("far", [1, 399])
@pytest.mark.parametrize("form", [sparse.csr_matrix, np.array])
def test_entries_may_appear_later(method, far, form):
    """From t = 1 the first variable is tied to another, which it has equalled all along."""
    n = 400

    def tie(t):
        return 1e8 * max(t - 1, 0) ** 2

    def f(t, y):
        slope = -y
        slope[0] += tie(t) * (y[far] - y[0])
        return slope

    def jac(t, y):
        J = -np.eye(n)
        J[0, [0, far]] += [-tie(t), tie(t)]
        return form(J) if t > 1 else sparse.csr_matrix(J)

    calls, start = [], np.ones(n)
    start[0] += 1e-3
    s = solve_ivp(
        lambda t, y: calls.append(t) or f(t, y), (0, 2), start, method, jac=jac, rtol=1e-8, atol=1e-8, dense_output=True
    )
    assert s.success and s.nfev == len(calls) < 10_000
    assert_allclose(s.y[:, -1], np.exp(-2), atol=1e-7)
    assert_allclose(s.sol(np.linspace(0, 2, 99))[5], np.exp(-np.linspace(0, 2, 99)), atol=1e-7)


def test_a_pattern_may_keep_growing():
    """Each variable in turn is tied to the first, so an entry appears in column 0 at each t = k."""
    n = 400
    k, rows = np.arange(n) / 10, np.arange(n)

    def tie(t):
        return 1e3 * np.maximum(t - k, 0) ** 2

    def jac(t, y):
        tied = rows[k < t]
        return sparse.diags(-1 - tie(t)) + sparse.coo_matrix((tie(t)[tied], (tied, 0 * tied)), (n, n))

    s = solve_ivp(lambda t, y: tie(t) * (y[0] - y) - y, (0, 3), 1 + k, RadauIIA, jac=jac, rtol=1e-6, atol=1e-8)
    assert_allclose(s.y[:, -1], np.exp(-3) * (1 + k * np.exp(-1e3 * np.maximum(3 - k, 0) ** 3 / 3)), atol=1e-5)


def test_the_pattern_of_a_dae_may_grow():
    """The pendulum starts with y = 0 and no force, so its first Jacobian lacks entries. 400 idle variables follow."""

    def f(t, u):
        x, y, vx, vy, force = u[:5]
        return np.concatenate([[vx, vy, -force * x, -force * y - 1, x * x + y * y - 1], -u[5:]])

    def jac(t, u):
        x, y, _, _, force = u[:5]
        J = [[0, 0, 1, 0, 0], [0, 0, 0, 1, 0], [-force, 0, 0, 0, -x], [0, -force, 0, 0, -y], [2 * x, 2 * y, 0, 0, 0]]
        return sparse.block_diag([sparse.csr_matrix(J), -sparse.identity(400)])

    quarter_period = 1.8540746773013719  # K(1/2)
    ones = [1] * 400
    options = {"mass": [1, 1, 1, 1, 0, *ones], "index": [1, 1, 2, 2, 3, *ones], "rtol": 1e-8, "atol": 1e-8}
    s = solve_ivp(f, (0, quarter_period), [1, 0, 0, 0, 0, *ones], RadauIIA, jac=jac, **options)
    assert s.success, s.message
    assert_allclose(s.y[:2, -1], [0, -1], atol=1e-6)
