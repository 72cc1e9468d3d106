"""Model.fit beside SciPy's least_squares over solve_ivp, from the same guesses to the same minimum."""

import math
import time
import warnings
from pathlib import Path

import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import least_squares

import pendula

DATA = Path(__file__).parents[2] / "data" / "models"
ROUNDS = 3


def swing(_, y, A, B, P, Q, c):
    a, b, u, v = y
    m, s = B * math.cos(a - b), B * math.sin(a - b)
    f, g = -s * v * v - P * math.sin(a) - c * u, s * u * u - Q * math.sin(b)
    return u, v, (f - m * g) / (A - m * m), (A * g - m * f) / (A - m * m)


def predators(_, y, a, b, c, d):
    return a * y[0] - b * y[0] * y[1], d * y[0] * y[1] - c * y[1]


def robertson(_, y, k1, k2, k3):
    return -k1 * y[0] + k3 * y[1] * y[2], k1 * y[0] - k3 * y[1] * y[2] - k2 * y[1] ** 2, k2 * y[1] ** 2


def by_scipy(f, method, t, data, sigma, guess, split, rows):
    """`split` gives the parameters and the start. The span doubles from `rows` rows, as a plain fit goes astray."""

    def residuals(x, count):
        parameters, start = split(x)
        run = solve_ivp(f, (0, t[count - 1]), start, method, t[:count], args=parameters, rtol=1e-8, atol=1e-12)
        if not run.success:
            return np.full(data[:, :count].size, 1e6)
        return ((run.y[: len(data)] - data[:, :count]) / sigma[:, None]).ravel()

    # A relative step rises above the solver's noise, but cannot leave a guess of 0.
    x, step = np.array(guess, float), 1e-6 if all(guess) else None
    while True:
        found = least_squares(residuals, x, args=(min(rows, len(t)),), x_scale="jac", diff_step=step)
        if rows >= len(t):
            return 2 * found.cost
        x, rows = found.x, 2 * rows


def noisy(model, truth, names, t, part):
    run, random = model.solve(at=t, set=truth), np.random.default_rng(1)
    return {"t": t, **{name: run[name] + part * run[name].std() * random.standard_normal(len(t)) for name in names}}


def cases():
    table = np.genfromtxt(DATA / "swing.csv", delimiter=",", names=True)
    free = ["A", "B", "P", "Q", "c", "a(0)", "b(0)", "a'(0)", "b'(0)"]
    yield (
        "measured double pendulum",
        (pendula.Model.load(DATA / "swing.ode"), {name: table[name] for name in "tab"}, free, np.ones(2)),
        (swing, "DOP853", [2, 0.5, 40, 20, 0, -0.5, 0.4, 0, 0], lambda x: (tuple(x[:5].tolist()), x[5:]), 40),
    )
    model = pendula.Model("a = 1; b = 0.7; c = 2; d = 1.4; x' = a*x - b*x*y; y' = d*x*y - c*y; x(0) = 1; y(0) = 1")
    columns = noisy(model, {"a": 1.5, "b": 1, "c": 3, "d": 1}, "xy", np.linspace(0, 20, 200), 0.03)
    yield (
        "predator and prey",
        (model, columns, list("abcd"), np.ones(2)),
        (predators, "DOP853", [1, 0.7, 2, 1.4], lambda x: (tuple(x.tolist()), [1, 1]), 25),
    )
    model = pendula.Model(
        "k1 = 0.1; k2 = 1e7; k3 = 3e4; a' = -k1*a + k3*b*c; b' = k1*a - k3*b*c - k2*b^2; c' = k2*b^2\n"
        "a(0) = 1; b(0) = 0; c(0) = 0"
    )
    columns = noisy(model, {"k1": 0.04, "k2": 3e7, "k3": 1e4}, "ab", np.logspace(-4, 5, 40), 0.01)
    yield (
        "Robertson's reactions",
        (model, columns, ["k1", "k2", "k3"], np.array([1, 3e-5])),
        (robertson, "LSODA", [0.1, 1e7, 3e4], lambda x: (tuple(x.tolist()), [1, 0, 0]), 40),
    )


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def main():
    warnings.simplefilter("ignore")
    print(f"{'fit':26}{'Pendula (s)':>12}{'SciPy (s)':>11}{'ratio':>8}   sums of squares")
    for title, (model, columns, free, sigma), (f, method, guess, split, rows) in cases():
        names = list(columns)[1:]
        data = np.array([columns[name] for name in names])
        ours, theirs = [], []
        for _ in range(ROUNDS):
            ours.append(timed(lambda: model.fit(columns, free, sigma=dict(zip(names, sigma))).sum_of_squares))
            theirs.append(timed(lambda: by_scipy(f, method, columns["t"], data, sigma, guess, split, rows)))
        (least, seconds), (other, other_seconds) = (min(runs, key=lambda run: run[1]) for runs in (ours, theirs))
        ratio = f"{other_seconds / seconds:.0f}" if math.isclose(least, other, rel_tol=1e-5) else "differ"
        print(f"{title:26}{seconds:12.4f}{other_seconds:11.3f}{ratio:>8}   {least:.7g}, {other:.7g}")


if __name__ == "__main__":
    main()
