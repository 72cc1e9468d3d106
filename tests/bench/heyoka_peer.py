"""Times heyoka on double pendulums and model files, without its compiling, and prints the figures on one line."""
import re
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


def equations(path):
    """The system, the start and t_end of a file in models/. Planets and Lagrangians go through heyoka's own builders."""
    names = {"t": hy.time, "sin": hy.sin, "cos": hy.cos, "exp": hy.exp, "sqrt": np.sqrt}
    lines = [line.strip().replace("^", "**").replace("'", "_") for line in open(path) if line[0] != "#" and line.strip()]
    starts = {m[1]: eval(m[2], names) for line in lines if (m := re.fullmatch(r"(\w+)\(0\) = (.*)", line))}
    names |= {name: hy.expression(name) for name in starts}
    system = []
    for left, _, right in (line.partition(" = ") for line in lines if "(0)" not in line):
        if left.startswith("lagrangian"):
            angles = [name for name in starts if not name.endswith("_")]
            lagrangian = eval(left.split(" ", 1)[1], names)
            system = hy.lagrangian(lagrangian, [names[a] for a in angles], [names[a + "_"] for a in angles])
        elif left.endswith("__"):
            system += [(names[left[:-2]], names[left[:-1]]), (names[left[:-1]], eval(right, names))]
        elif left.endswith("_"):
            system += [(names[left[:-1]], eval(right, names))]
        else:
            names[left] = eval(right, names)
    start = [starts[str(variable)] for variable, _ in system]
    if "p5" in starts:
        masses = [1.00000597682, 9.54786104043e-4, 2.85583733151e-4, 4.37273164546e-5, 5.17759138449e-5, 1 / 1.3e8]
        system = hy.model.nbody(6, masses=masses, Gconst=2.95912208286e-4)
        start = [starts[f"{axis}{body}{rate}"] for body in range(6) for rate in ("", "_") for axis in "pqs"]
    return system, np.array(start, float), float(names["t_end"])


def model(path):
    """The seconds of the quickest of some runs, and the final state."""
    system, start, t_end = equations(path)
    run = hy.taylor_adaptive(system, start)
    times = []
    for _ in range(7):
        run.time, run.state[:] = 0.0, start
        before = time.process_time()
        run.propagate_until(t_end)
        times.append(time.process_time() - before)
    return min(times), *run.state


if __name__ == "__main__":
    print(*{"orbit": orbit, "sweep": sweep, "digits": digits, "model": model}[sys.argv[1]](*sys.argv[2:]))
