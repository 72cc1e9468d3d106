"""Prints the seconds that SciPy's sparse Radau takes on the Brusselator of N x N points, and u at (1/N, 1/N)."""
import sys
import time

import numpy as np
from scipy import sparse
from scipy.integrate import solve_ivp

N = int(sys.argv[1])
x, y = (axis.ravel() for axis in np.meshgrid(np.arange(N) / N, np.arange(N) / N))
ring = sparse.diags([1.0, 1.0, -2.0, 1.0, 1.0], [1 - N, -1, 0, 1, N - 1], (N, N))
diffusion = (0.1 * N * N * sparse.kronsum(ring, ring)).tocsr()
source = 5.0 * ((x - 0.3) ** 2 + (y - 0.6) ** 2 <= 0.01)


def f(t, z):
    u, v = z.reshape(2, -1)
    return np.concatenate([1 + u * u * v - 4.4 * u + diffusion @ u + source * (t >= 1.1), 3.4 * u - u * u * v + diffusion @ v])


same_point = sparse.identity(N * N)
pattern = sparse.bmat([[diffusion, same_point], [same_point, diffusion]])
start = np.concatenate([22 * y * (1 - y) ** 1.5, 27 * x * (1 - x) ** 1.5])
before = time.perf_counter()
run = solve_ivp(f, [0, 11.5], start, "Radau", t_eval=[11.5], rtol=1e-6, atol=1e-6, jac_sparsity=pattern)
print(time.perf_counter() - before, run.y[N + 1, -1])
