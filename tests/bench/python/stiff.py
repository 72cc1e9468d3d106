"""Times SciPy's Radau, RadauIIA with the same Python f, and a Model, at equal digits on the stiff ODEs."""
import time
import warnings
from pathlib import Path

import numpy as np
import scipy
from scipy.integrate import solve_ivp

import pendula

DATA = Path(__file__).parents[2] / "data"
EXAMPLES = Path(__file__).parents[3] / "homework/tools/run/examples"
DIGITS = (5, 9)


def robertson(t, y):
    y1, y2, y3 = y
    return [-0.04 * y1 + 1e4 * y2 * y3, 0.04 * y1 - 1e4 * y2 * y3 - 3e7 * y2**2, 3e7 * y2**2]


def hires(t, y):
    y1, y2, y3, y4, y5, y6, y7, y8 = y
    r = 280 * y6 * y8
    return [-1.71 * y1 + 0.43 * y2 + 8.32 * y3 + 0.0007, 1.71 * y1 - 8.75 * y2, -10.03 * y3 + 0.43 * y4 + 0.035 * y5,
            8.32 * y2 + 1.71 * y3 - 1.12 * y4, -1.745 * y5 + 0.43 * y6 + 0.43 * y7,
            -r + 0.69 * y4 + 1.71 * y5 - 0.43 * y6 + 0.69 * y7, r - 1.81 * y7, 1.81 * y7 - r]


def vdpol(t, y):
    return [y[1], ((1 - y[0] ** 2) * y[1] - y[0]) * 1e6]


# Each with its start, and atol over rtol.
PROBLEMS = [(robertson, [1, 0, 0], 1e-10), (hires, [1, 0, 0, 0, 0, 0, 0, 0.0057], 1e-4), (vdpol, [2, 0], 1)]


def seconds(solve):
    times = []
    while len(times) < 2 or sum(times) < 0.03:
        before = time.process_time()
        solve()
        times.append(time.process_time() - before)
    return min(times)


def times_at_digits(solve, truth):
    """For each of DIGITS, the time of the run at the loosest tolerance that has them, by half decades."""
    times = []
    for rtol in np.logspace(-2, -13, 23):
        error = np.max(np.abs(solve(rtol) / truth - 1))
        while error <= 10.0 ** -DIGITS[len(times)]:
            times.append(seconds(lambda: solve(rtol)))
            if len(times) == len(DIGITS):
                return times
    return times + [np.nan] * (len(DIGITS) - len(times))


def main():
    warnings.simplefilter("ignore")  # the loosest tolerances pass their horizons
    print(f"Milliseconds, and the time of SciPy {scipy.__version__} over ours")
    print(f"{'':10} digits   Radau      RadauIIA           Model    with horizon")
    for f, y0, scale in PROBLEMS:
        name = f.__name__
        end, *truth = np.loadtxt(DATA / "reference" / f"{name}.csv", delimiter=",", skiprows=1, ndmin=2)[-1]
        folder = EXAMPLES if name == "robertson" else DATA / "models"
        model = pendula.Model((folder / f"{name}.ode").read_text().replace("y1 + y2 + y3 = 1", "y3' = k2*y2^2"))

        def by(method):
            return lambda rtol: solve_ivp(f, (0, end), y0, method, rtol=rtol, atol=scale * rtol).y[:, -1]

        def by_model(horizon):
            return lambda rtol: model.solve(end, rtol=rtol, atol=scale * rtol, horizon=horizon).y_final

        solvers = by("Radau"), by(pendula.RadauIIA), by_model(False), by_model(True)
        for digits, peer, *ours in zip(DIGITS, *(times_at_digits(solve, truth) for solve in solvers)):
            print(f"{name:10} {digits:6} {1e3 * peer:7.1f}", *(f"{1e3 * t:7.3f} {peer / t:6.1f}x" for t in ours))


if __name__ == "__main__":
    main()
