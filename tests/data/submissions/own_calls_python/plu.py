"""As in SciPy, A = PLU."""
import numpy as np


def plu(A: np.ndarray, verbose: bool = False) -> tuple:
    n, m = A.shape
    if n != m:
        raise ValueError("not square")
    P, L, U = np.eye(n), np.zeros((n, n)), A.copy()
    for k in range(n):
        r = k + np.argmax(abs(U[k:, k]))
        for M in (P.T, L, U):
            M[[k, r]] = M[[r, k]]
        if U[k, k] != 0:
            L[k + 1:, k] = U[k + 1:, k] / U[k, k]
            U[k + 1:] -= np.outer(L[k + 1:, k], U[k])
    L += np.eye(n)
    return P, L, U


def lower(L, P, b, n):
    y = P.T @ b
    for i in range(n):
        y[i] -= L[i, :i] @ y[:i]
    return y
