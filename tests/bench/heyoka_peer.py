"""Times heyoka on the default double pendulum, without its compiling, and prints the figures on one line."""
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


def digits(bits, span):
    """Seconds, and theta1 at the end."""
    number = lambda x: hy.real(str(x), int(bits))
    run = hy.taylor_adaptive(pendulum(number("9.80665")), np.array([number(x) for x in START]), fp_type=hy.real,
                             compact_mode=True)
    before = time.process_time()
    run.propagate_until(number(span))
    return time.process_time() - before, float(run.state[0])


if __name__ == "__main__":
    print(*{"digits": digits}[sys.argv[1]](*sys.argv[2:]))
