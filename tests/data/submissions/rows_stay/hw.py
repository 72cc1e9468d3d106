"""The rows are never moved: p indexes them."""
from pylab import *
import matplotlib.pyplot as plt, numpy as np


def LUfac(A):
    n = len(A)
    p = arange(n)
    if A.shape != (n, n):
        return A, p, 1
    for k in range(n):
        m = max(range(k, n), key=lambda i: abs(A[p[i], k]))
        p[k], p[m] = p[m], p[k]
        for i in p[k + 1:]:
            if A[i, k] != 0:
                A[i, k] /= A[p[k], k]
                A[i, k + 1:] -= A[i, k] * A[p[k], k + 1:]
    return A, p, 0


def Lsolve(A, p, b):
    if len(b) != len(A):
        return b, 1
    c = zeros(len(b))
    for k, i in enumerate(p):
        c[k] = b[i] - dot(A[i, :k], c[:k])
    return c, 0


def Usolve(A, c):
    if len(c) != len(A) or not all(diag(A)):
        return c, 1
    for k in reversed(range(len(c))):
        c[k] = (c[k] - np.dot(A[k, k + 1:], c[k + 1:])) / A[k, k]
    return c, 0


plt.plot([1, 2])
show()
