"""Times heyoka on double pendulums, without its compiling, and prints the figures on one line."""
import sys
import time

import heyoka as hy
import numpy as np


def pendulum(g):
    """With l1 = 2 and l2 = m1 = m2 = 1, in angles and momenta, which is heyoka's quickest form."""
    a, b, p, q = hy.make_vars("a", "b", "p", "q")
    sin_d, cos_d = hy.sin(a - b), hy.cos(a - b)
    determinant = 8 - 4 * cos_d**2
    da = (p - 2 * cos_d * q) / determinant
    db = (8 * q - 2 * cos_d * p) / determinant
    pull = 2 * da * db * sin_d
    return [(a, da), (b, db), (p, -pull - 4 * hy.expression(g) * hy.sin(a)), (q, pull - hy.expression(g) * hy.sin(b))]


START = [1, 1, 20, 6]


def energy(states, g):
    a, b, p, q = states
    cos_d = np.cos(a - b)
    return (p * p - 4 * cos_d * p * q + 8 * q * q) / (16 - 8 * cos_d**2) - g * (4 * np.cos(a) + np.cos(b))


def orbit(span):
    """The seconds of the quickest of some runs in double precision, and the largest energy error at whole times."""
    system = pendulum(9.80665)
    wrap = hy.callback.angle_reducer([variable for variable, _ in system[:2]])
    run = hy.taylor_adaptive(system, np.array(START, float))
    times = []
    for _ in range(25):
        run.time, run.state[:] = 0.0, START
        before = time.process_time()
        run.propagate_until(float(span), callback=wrap)
        times.append(time.process_time() - before)
    run.time, run.state[:] = 0.0, START
    states = run.propagate_grid(np.arange(float(span) + 1), callback=wrap)[-1].T
    return min(times), np.abs(energy(states, 9.80665) - energy(START, 9.80665)).max()


def digits(bits, span):
    """Seconds, and theta1 at the end."""
    number = lambda x: hy.real(str(x), int(bits))
    run = hy.taylor_adaptive(pendulum(number("9.80665")), np.array([number(x) for x in START]), fp_type=hy.real,
                             compact_mode=True)
    before = time.process_time()
    run.propagate_until(number(span))
    return time.process_time() - before, float(run.state[0])


def sweep(side, tolerance):
    """Seconds, and each run's first angle at t = 10, for equal pendulums released at rest from a grid of angles."""
    a, b, p, q = hy.make_vars("a", "b", "p", "q")
    sin_d, cos_d, g = hy.sin(a - b), hy.cos(a - b), 9.80665
    da, db = (p - cos_d * q) / (2 - cos_d**2), (2 * q - cos_d * p) / (2 - cos_d**2)
    pull = da * db * sin_d
    system = [(a, da), (b, db), (p, -pull - 2 * g * hy.sin(a)), (q, pull - g * hy.sin(b))]
    side, lanes = int(side), 8
    angles = -3 + 6 * np.arange(side) / (side - 1)
    states = np.array([np.repeat(angles, side), np.tile(angles, side), *np.zeros((2, side * side))])
    run = hy.taylor_adaptive_batch(system, np.zeros((4, lanes)), tol=float(tolerance))
    seconds = 0.0
    for k in range(0, side * side, lanes):
        run.set_time(0.0)
        run.state[:] = states[:, k:k + lanes]
        before = time.process_time()
        run.propagate_until(10.0)
        seconds += time.process_time() - before
        states[:, k:k + lanes] = run.state
    return seconds, *states[0]


if __name__ == "__main__":
    print(*{"orbit": orbit, "sweep": sweep, "digits": digits}[sys.argv[1]](*sys.argv[2:]))
