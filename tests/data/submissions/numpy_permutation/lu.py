import numpy as np


def LUfac(A):
    if A.shape[0] != A.shape[1]:
        return None, None, 1
    n = len(A)
    p = np.arange(n)
    for k in range(n - 1):
        m = k + np.argmax(np.abs(A[k:, k]))
        A[[k, m]] = A[[m, k]]
        p[[k, m]] = p[[m, k]]
        if A[k, k] != 0:
            A[k + 1:, k] /= A[k, k]
            A[k + 1:, k + 1:] -= np.outer(A[k + 1:, k], A[k, k + 1:])
    return A, p, 0


def Lsolve(A, p, b):
    if A.shape != (len(b), len(p)):
        return None, 1
    c = b[p]
    for i in range(len(c)):
        c[i] -= A[i, :i] @ c[:i]
    return c, 0


def Usolve(A, c):
    if A.shape != (len(c), len(c)) or (np.diag(A) == 0).any():
        return None, 1
    x = np.zeros(len(c))
    for i in reversed(range(len(c))):
        x[i] = (c[i] - A[i, i + 1:] @ x[i + 1:]) / A[i, i]
    return x, 0


if __name__ == "__main__":
    print(np.linalg.solve(np.eye(2), np.ones(2)))
