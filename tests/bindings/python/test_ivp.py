import gc
import pickle
import weakref

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import solve_ivp
from support import reference

from pendula import Automatic, DormandPrince5, DormandPrince8, RadauIIA

every_method = pytest.mark.parametrize("method", [DormandPrince5, DormandPrince8, RadauIIA, Automatic])
TIGHT = {"rtol": 1e-10, "atol": 1e-10}


def spring(t, y, k=1):
    return [y[1], -k * y[0]]


def pendulum(t, u):
    x, y, vx, vy, force = u
    return np.array([vx, vy, -force * x, -force * y - 9.80665, x * x + y * y - 1])


@every_method
@pytest.mark.parametrize("end", [7, -7])
def test_rows_dense_output_events_and_args(method, end):
    times = np.linspace(0, end, 50)
    s = solve_ivp(
        spring, (0, end), [1, 0], method, t_eval=times, dense_output=True, events=lambda t, y, k: y[0], args=(4,), **TIGHT
    )
    assert s.success
    assert_allclose(s.y[0], np.cos(2 * times), atol=1e-8)
    assert_allclose(pickle.loads(pickle.dumps(s.sol))(end / 3)[0], np.cos(2 * end / 3), atol=1e-8)
    assert_allclose(s.t_events[0], np.sign(end) * np.pi / 4 * np.array([1, 3, 5, 7]), atol=1e-8)


@every_method
def test_dense_output_is_exact_at_steps_and_calls_are_counted(method):
    calls = []
    s = solve_ivp(lambda t, y: calls.append(t) or spring(t, y), (0, 1), [1, 0], method, first_step=1e-3, max_step=0.1)
    assert s.nfev == len(calls) and s.t[1] == 1e-3 and np.diff(s.t).max() <= 0.1 + 1e-15
    s = solve_ivp(spring, (0.1, 9), [1, 0], method, dense_output=True)
    assert_array_equal(s.sol(s.t), s.y)


@every_method
def test_a_terminal_event_ends_an_endless_span(method):
    def landing(t, y):
        return y[0]

    landing.terminal, landing.direction = True, -1
    s = solve_ivp(lambda t, y: (y[1], -0.5), (0, np.inf), [0, 10], method, events=landing)
    assert s.status == 1 and s.t[-1] == pytest.approx(40)


@every_method
def test_vectorized_complex_and_empty(method):
    def columns(t, y):
        assert y.ndim == 2
        return 1j * y

    s = solve_ivp(columns, (0, 2), [1 + 0j, 2j], method, t_eval=[1], vectorized=True, rtol=1e-10, atol=[1e-10, 1e-9])
    assert_allclose(s.y[:, 0], np.exp(1j) * np.array([1, 2j]), atol=1e-8)
    assert solve_ivp(lambda t, y: y, (0, 1), [], method).success
    assert solve_ivp(lambda t, y: y, (1, 1), [2], method).y[0, -1] == 2


@pytest.mark.parametrize("form", [np.array, scipy.sparse.csc_matrix, lambda J: lambda t, y: J.tolist()])
@pytest.mark.parametrize("rate", [-1, -1 + 2j])
def test_forms_of_the_jacobian(form, rate):
    J = np.array([[rate, 0], [1e6, -1e6]])
    s = solve_ivp(lambda t, y: J @ y, (0, 1), np.ones(2, J.dtype), RadauIIA, jac=form(J), **TIGHT)
    assert_allclose(s.y[:, -1], np.exp(rate) * np.array([1, 1e6 / (1e6 + rate)]), rtol=1e-8)
    assert s.njev > 0 and len(s.t) < 100  # a wrong matrix would take a million steps


def test_an_explicit_method_needs_no_jacobian():
    with pytest.warns(UserWarning, match="no effect .*`jac`"):
        assert solve_ivp(spring, (0, 1), [1, 0], DormandPrince5, jac=np.eye(2)).njev == 0


@pytest.mark.parametrize("given", ["jac", "jac_sparsity"])
def test_a_ring_has_no_band(given):
    n = 400
    A = scipy.sparse.diags([1, 1, -2, 1, 1], [1 - n, -1, 0, 1, n - 1], (n, n), "csr") * n**2
    mode = np.cos(2 * np.pi * np.arange(n) / n)
    s = solve_ivp(lambda t, y: A @ y, (0, 0.02), mode, RadauIIA, rtol=1e-8, atol=1e-8, **{given: A})
    assert_allclose(s.y[:, -1], mode * np.exp(-0.08 * (n * np.sin(np.pi / n)) ** 2), atol=1e-7)
    assert s.nfev < n


def test_sparsity_makes_differences_cheap():
    n = 999
    A = scipy.sparse.diags([1, -2, 1], [-1, 0, 1], (n, n), "csr") * (n + 1) ** 2
    mode = np.sin(np.pi * np.arange(1, n + 1) / (n + 1))
    s = solve_ivp(lambda t, y: A @ y, (0, 0.1), mode, RadauIIA, jac_sparsity=A, rtol=1e-8, atol=1e-8)
    assert_allclose(s.y[:, -1], mode * np.exp(-0.4 * ((n + 1) * np.sin(np.pi / 2 / (n + 1))) ** 2), atol=1e-7)
    assert s.nfev < n


@pytest.mark.parametrize(
    "method, options",
    [
        (RadauIIA, {"mass": np.diag([1, 1, 1, 1, 0]), "index": [1, 1, 2, 2, 3]}),
        (RadauIIA, {"mass_matrix": scipy.sparse.diags([1.0, 1, 1, 1, 0]), "var_index": [0, 0, 2, 2, 3]}),
        (Automatic, {"mass": [1, 1, 1, 1, 0], "index": (1, 1, 2, 2, 3)}),
    ],
)
def test_index_three(method, options):
    times, truth = reference("pendulum_cartesian")
    s = solve_ivp(pendulum, (0, times[-1]), [1, 0, 0, 0, 0], method, t_eval=times, **options, **TIGHT)
    assert_allclose(s.y[:2], truth[:2], atol=1e-7)


def test_the_start_of_a_dae():
    with pytest.warns(RuntimeWarning, match=r"y0\[1\] .* starts from 1 "):
        s = solve_ivp(lambda t, y: [-y[0], y[1] - y[0]], (0, 1), [1, 5], RadauIIA, t_eval=[0, 1], mass=[1, 0], **TIGHT)
    assert_allclose(s.y[1], [1, np.exp(-1)])
    mass = [1, 1, 1, 1, 0]
    s = solve_ivp(pendulum, (0, 1), [1, 0.5, 0, 0, 0], RadauIIA, mass=mass, index=[1, 1, 2, 2, 3])
    assert not s.success and "equation 4" in s.message
    with pytest.raises(ValueError, match="have index 3, but index says 1"):
        solve_ivp(pendulum, (0, 1), [1, 0, 0, 0, 0], RadauIIA, mass=mass)


def test_breakpoints_and_failure():
    s = solve_ivp(lambda t, y: 1000 * (50 < t < 50.001), (0, 100), [0], Automatic, breakpoints=[50, 50.001])
    assert s.y[0, -1] == pytest.approx(1)
    s = solve_ivp(lambda t, y: y * y, (0, 2), [1], DormandPrince8, **TIGHT)
    assert s.status == -1 and "blow up" in s.message and s.t[-1] == pytest.approx(1)


@pytest.mark.parametrize(
    "method, options, words",
    [
        (RadauIIA, {"rtoll": 1e-6}, "no option 'rtoll'"),
        (DormandPrince5, {"mass": np.eye(2)}, "no option 'mass'"),
        (DormandPrince8, {"index": [1, 1]}, "no option 'index'"),
        (RadauIIA, {"mass": np.eye(3)}, "shape"),
        (RadauIIA, {"mass": lambda t, y: 1}, "constant"),
        (RadauIIA, {"mass": np.eye(2), "mass_matrix": np.eye(2)}, "not both"),
        (RadauIIA, {"mass": 1j * np.eye(2)}, "complex"),
        (RadauIIA, {"index": [1, 1.5]}, "1, 2 or 3"),
        (RadauIIA, {"jac": lambda t, y: [1, 2]}, "shape"),
        (Automatic, {"atol": [1, 1, 1]}, "atol"),
        (Automatic, {"rtol": -1}, "rtol"),
        (Automatic, {"max_step": 0}, "max_step"),
        (Automatic, {"max_steps": -1}, "max_steps"),
        (Automatic, {"first_step": 2}, "first_step"),
    ],
)
def test_bad_options_are_errors(method, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        solve_ivp(spring, (0, 1), [1, 0], method, **options)


@pytest.mark.parametrize("result", [None, [1.0], [1.0, 2.0, 3.0], np.zeros(3), [1j, 0], ["1", "2"], np.eye(2)])
def test_a_bad_result_of_f_is_an_error(result):
    with pytest.raises((TypeError, ValueError), match="fun"):
        solve_ivp(lambda t, y: result, (0, 1), [1, 0], DormandPrince5)


@every_method
@pytest.mark.parametrize("kind", [ZeroDivisionError, KeyboardInterrupt])
def test_exceptions_pass_and_nothing_is_kept(method, kind):
    def failing(t, y):
        if t > 0.5:
            raise kind("mine")
        return -y

    solver, alive = method(failing, 0, [1], 1), weakref.ref(failing)
    with pytest.raises(kind, match="mine"):
        while True:
            solver.step()
    with pytest.raises(RuntimeError, match="after an exception"):
        solver.step()
    del solver, failing
    gc.collect()
    assert alive() is None


def test_f_may_keep_and_change_its_argument():
    kept = []

    def rude(t, y):
        kept.append(y)
        y *= -1
        return y

    s = solve_ivp(rude, (0, 1), [1], RadauIIA, **TIGHT)
    assert s.y[0, -1] == pytest.approx(np.exp(-1)) and kept[0] == -1
