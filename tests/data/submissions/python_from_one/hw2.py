"""Translated from MATLAB: p is a column of floats that counts from 1, and swaps are as in LINPACK."""
from __future__ import annotations

import numpy as np


def LUfac(A: Matrix):
    n, m = A.shape
    p = np.arange(1.0, n + 1).reshape(n, 1)
    if n != m:
        return A, p, -1
    for k in range(n):
        r = k + abs(A[k:, k]).argmax()
        p[k, 0] = r + 1
        A[[k, r], k:] = A[[r, k], k:]
        for i in range(k + 1, n):
            if A[i, k] != 0:
                A[i, k] /= A[k, k]
                A[i, k + 1:] -= A[i, k] * A[k, k + 1:]
    return A, p, 0


def Lsolve(A, p, b):
    if b.size != A.shape[0]:
        return b, -1
    for k in range(b.size):
        r = int(p[k, 0]) - 1
        b[k], b[r] = b[r], b[k]
        b[k + 1:] -= b[k] * A[k + 1:, k]
    return b.reshape(-1, 1), 0


def Usolve(A, c):
    if c.size != A.shape[0]:
        return c, -1
    for k in range(c.size - 1, -1, -1):
        if A[k, k] == 0:
            return c, -2
        c[k] /= A[k, k]
        c[:k] -= c[k] * A[:k, k]
    return c, 0
