import doctest
import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import model, reference

import pendula
from pendula import EquationError, Model

DECAY = Model("k = 1; x' = -k*x; x(0) = 1; output square = x^2; t_end = 2")


@pytest.mark.parametrize("method", ["auto", "dopri5", "dopri8", "radau", "taylor"])
def test_rows_by_name(method):
    s = DECAY.solve(at=[1, 3], set={"k": np.float64(0.5), "x(0)": "2*pi"}, method=method)
    assert s.ok and s.status == "success" and s.t_final == 3 and list(s.columns) == ["t", "x", "square"]
    assert_allclose(s["x"], 2 * np.pi * np.exp(-s.t / 2), rtol=1e-8)
    assert_allclose(s["square"], s.y[0] ** 2)


def test_the_model_describes_itself():
    assert (DECAY.names, DECAY.outputs, DECAY.parameters, DECAY.index) == (["x"], ["square"], {"k": 1}, 0)
    assert (DECAY.solve().t[-1], DECAY.solve(-1).t[-1]) == (2, -1)
    with pytest.raises(KeyError, match="only t, x, square"):
        DECAY.solve()["y"]


@pytest.mark.parametrize("name", ["hires", "vdpol", "transamp"])
def test_the_stiff_set(name):
    times, truth = reference(name)
    assert_allclose(model(name).solve(at=times).y, truth, rtol=1e-7)


def test_events():
    first, second = model("ball").solve(1.5).events
    fall = np.sqrt(2 / 9.81)
    assert_allclose([first.t, second.t, first.y[1], first.line], [fall, 2.6 * fall, -9.81 * fall, 5])


@pytest.mark.skipif(np.finfo(np.longdouble).precision < 18, reason="long double is double here")
def test_digits():
    s = DECAY.solve(at=[0.1], set={"k": 0.3}, digits=19)
    assert abs(s["x"][0] - np.exp(-np.longdouble("0.03"))) < 1e-18
    assert abs(DECAY.solve(1, digits=16).y_final[0] - np.exp(-1)) < 1e-15


def test_a_failure_keeps_the_path():
    s = Model("x' = x^2; x(0) = 1").solve(at=[0.5, 2])
    assert not s.ok and "blow up" in s.message and s.t_final == pytest.approx(1)
    assert_allclose(s["x"], [2])


@pytest.mark.parametrize(
    "arguments, words",
    [
        ({"digits": 10001}, "limit is 10000"),
        ({"digits": "many"}, "whole number"),
        ({"digits": "auto", "horizon": False}, "goes by the horizon"),
        ({"method": "rk4"}, "choose from auto, dopri5"),
        ({"set": {"kk": 1}}, "kk"),
        ({"set": {"k": np.nan}}, "nan"),
        ({"at": [2, 1]}, "^at has"),
        ({"at": []}, "one or more"),
        ({"t_end": np.inf}, "finite"),
        ({"rtol": 1e-30}, "digits"),
    ],
)
def test_bad_arguments(arguments, words):
    with pytest.raises(ValueError, match=words):
        DECAY.solve(**arguments)


def test_an_error_in_the_text_has_its_place():
    with pytest.raises(EquationError) as caught:
        Model("x(0) = 1\nx' = -kk*x")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.line, error.column) == (2, 7) and "kk" in str(error)


def test_pickles_and_threads():
    copy = pickle.loads(pickle.dumps(DECAY))
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda end: copy.solve(end), range(1, 9)))
    assert_allclose([pickle.loads(pickle.dumps(s))["x"][-1] for s in runs], np.exp(-np.arange(1, 9)), atol=1e-9)


@pytest.mark.parametrize("options", [{}, {"method": "radau", "rtol": 1e-11, "threads": 1}, {"digits": 17}])
def test_a_grid(options):
    ends = DECAY.sweep({"k": [0, 1, 2], "x(0)": [1, 3]}, **options)
    assert ends.ok.all() and list(ends.columns) == ["k", "x(0)", "status", "t_final", "x", "square"]
    assert_allclose(ends["x"].reshape(ends.shape), np.outer(np.exp([0, -2, -4]), [1, 3]), rtol=1e-10)
    assert_allclose(ends["square"], ends["x"] ** 2)


@pytest.mark.parametrize("digits", [None, 17])
def test_cases_that_stop_and_fail(digits):
    growth = Model("a = 1; b = 0; x' = a*x^2; x(0) = 1; output u = 2*x; when x < b: stop")
    ends = growth.sweep(cases={"a": [0, 1, -1], "x(0)": [1, 2, 4]}, set={"b": 0.8}, t_end=3, digits=digits)
    assert list(ends["status"][::2]) == ["success", "stopped"] and ends.ok.tolist() == [True, False, True]
    assert list(ends.messages) == [1] and "t = 0.5" in ends.messages[1]
    assert_allclose(ends["t_final"].astype(float), [3, 0.5, 1])
    ends = Model("k = 1; x' = 0; x(0) = sqrt(k)").sweep({"k": [-1, 4]}, digits=digits)
    assert list(ends["status"]) == ["invalid_input", "success"] and ends["x"][1] == 2


@pytest.mark.parametrize(
    "arguments, words",
    [
        ({}, "either vary or cases"),
        ({"vary": {"kk": [1]}}, "kk"),
        ({"vary": {"k": [np.nan]}}, "NaN"),
        ({"vary": {"k": [1]}, "set": {"k": 1}}, "both"),
        ({"vary": {"k": [1]}, "rtol": -1}, "rtol"),
        ({"vary": {"k": [1]}, "atol": np.nan}, "atol"),
        ({"vary": {"k": [1]}, "t_end": np.nan}, "finite"),
        ({"vary": {"k": [1]}, "threads": 0}, "threads"),
        ({"vary": {"k": np.ones(10**5), "x(0)": np.ones(10**5)}}, "too many"),
        ({"cases": {"k": [1], "x(0)": [1, 2]}}, "differ in length"),
    ],
)
def test_bad_sweeps(arguments, words):
    with pytest.raises(ValueError, match=words):
        DECAY.sweep(**arguments)


@pytest.mark.parametrize(
    "run",
    [lambda m: m.solve(at=[1e9], max_steps=10**12), lambda m: m.sweep({"rho": np.full(10**4, 28)}, t_end=1e5)],
)
def test_ctrl_c_ends_a_long_run(run):
    # The timer's thread runs only because the GIL is released.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        run(model("lorenz"))
    signal.signal(signal.SIGINT, previous)


def test_a_dask_cluster():
    distributed = pytest.importorskip("distributed", reason="Dask is not installed")
    with distributed.LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None) as cluster:
        with distributed.Client(cluster) as client:
            runs = client.gather([client.submit(DECAY.solve, 1, set={"k": k}) for k in range(4)])
            ends = client.submit(DECAY.sweep, {"k": range(4)}, t_end=1).result()
    assert_allclose([[s["x"][-1] for s in runs], ends["x"]], [np.exp(-np.arange(4))] * 2, atol=1e-9)


def test_docstrings():
    assert all(getattr(pendula, name).__doc__ for name in pendula.__all__)
    failed, attempted = doctest.testmod(pendula._model)
    assert attempted > 0 and failed == 0


def test_a_stiff_ring_decays_at_its_rate():
    n = 400
    lines = [f"u{k}' = {n * n}*(u{(k - 1) % n} - 2*u{k} + u{(k + 1) % n}); u{k}(0) = cos(2*pi*{k}/{n})" for k in range(n)]
    s = Model("\n".join(lines) + "; t_end = 0.02").solve(method="radau")
    assert_allclose(s["u0"][-1], np.exp(-0.08 * (n * np.sin(np.pi / n)) ** 2), rtol=1e-7)


def test_the_horizon_of_lorenz():
    times, truth = reference("lorenz")
    with pytest.warns(pendula.HorizonWarning, match="more digits"):
        s = model("lorenz").solve(at=times)
    # Chaos takes 0.9 / ln 10 digits in a unit of time, and 12 are there to take.
    assert 20 < s.horizon < 45
    assert_allclose(s.y[:, times <= s.horizon], truth[:, times <= s.horizon], atol=0.05)
    assert np.isnan(model("lorenz").solve(100, horizon=False).horizon)


@pytest.mark.filterwarnings("error")
def test_digits_beyond_longdouble():
    # Every error grows by e^t, and the true x is 1/3 throughout.
    poised = Model("x' = x - 1/3 + (1 - sin(t)^2 - cos(t)^2); x(0) = 1/3")
    s = poised.solve(at=[100], digits="auto")
    assert s.y.dtype == np.float64 and s.horizon == 100
    assert_allclose(s["x"], 1 / 3, atol=1e-10)
    s = poised.solve(at=[60], digits=60)
    assert s.y.dtype == np.longdouble and abs(s["x"][0] - np.longdouble(1) / 3) < 1e-18
    with pytest.raises(ValueError, match="past the budget"):
        model("lorenz").solve(2000, digits="auto", budget=0.5)


def test_f_and_its_jacobian():
    m = Model("k = 3; x'' = -k*sin(x) + t*x'; x(0) = 1; x'(0) = 2; t_end = 7")
    assert (m.y0.tolist(), m.t_end) == ([1, 2], 7)
    assert_allclose(m.f(5, m.y0), [2, 10 - 3 * np.sin(1)], rtol=1e-15)
    assert_allclose(m.jacobian(5, [1, 2]), [[0, 1], [-3 * np.cos(1), 5]], rtol=1e-15)
    assert Model("x' = sqrt(x); x(0) = 1").jacobian(0, 0) == np.inf
    with pytest.raises(ValueError, match="2 values"):
        m.f(0, [1, 2, 3])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_load(tmp_path, encoding):
    file = tmp_path / "decay.ode"
    file.write_bytes("# 20 °C\r\nk = 2\r\nx' = -k*x; x(0) = 1\r\n".encode(encoding))
    assert Model.load(file).parameters == {"k": 2}
    file.write_text("x' = 1; x(0) = 0", "utf-16")
    with pytest.raises(pendula.EquationError, match="UTF-8"):
        Model.load(file)


def test_a_failure_has_fields():
    s = Model("x' = 1; x(0) = 0\ny' = y^2; y(0) = 1").solve()
    assert (s.ok, s.variable, s.line) == (False, "y", 2) and s.remedy != "none"


def test_data_are_read_once_from_beside_the_model(tmp_path):
    (tmp_path / "m.ode").write_text("data 'wind.csv'; k = 1; y' = k*interp1(hour, wind, t); y(1) = 0; t_end = 3")
    with pytest.raises(FileNotFoundError):
        Model.load(tmp_path / "m.ode")
    (tmp_path / "wind.csv").write_bytes(b'\xef\xbb\xbfhour;"wind (m/s)";sky\r\n1;0,5;fair\r\n3;1,5;dull\r\n')
    loaded = Model.load(tmp_path / "m.ode")
    (tmp_path / "wind.csv").unlink()
    copy = pickle.loads(pickle.dumps(loaded))
    assert copy.t0 == 1
    assert_allclose(copy.solve(set={"k": 2}).y_final, [4])
    assert_allclose(copy.sweep({"k": [1, 3]})["y"], [2, 6])
    assert copy.solve(t_end=4).status == "outside_table"


@pytest.mark.parametrize("digits", [None, 18])
def test_a_sweep_keeps_curves_with_nan_after_a_stop(digits):
    decay = pendula.Model("k = 1; x' = -k*x; x(0) = 1; output y = 2*x; when x < 0.1: stop")
    sweep = decay.sweep({"k": [0.5, 2]}, at=[0, 1, 2], digits=digits)
    exact = np.exp(-np.outer([0.5, 2], [0, 1, 2]))
    exact[1, 2] = np.nan
    assert list(sweep.t) == [0, 1, 2]
    assert_allclose(sweep.curves["y"].astype(float), 2 * exact, rtol=1e-13)
    assert_allclose(sweep["t_final"].astype(float), [2, np.log(10) / 2], rtol=1e-13)
    with pytest.raises(ValueError, match="past t_end"):
        decay.sweep({"k": [1]}, at=[3], t_end=2, digits=digits)
