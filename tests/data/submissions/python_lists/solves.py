def lsolve(a, swaps, b):
    if len(b) != len(a) or len(swaps) != len(a) - 1:
        return [], True
    c = list(b)
    for k, m in enumerate(swaps):
        c[k], c[m] = c[m], c[k]
    for i in range(len(c)):
        c[i] -= sum(a[i][j] * c[j] for j in range(i))
    return c, False


def usolve(a, c):
    n = len(a)
    if len(c) != n or any(a[i][i] == 0 for i in range(n)):
        return "cannot solve", True
    x = list(c)
    for i in range(n - 1, -1, -1):
        print("row", i, end=" ")
        x[i] = (x[i] - sum(a[i][j] * x[j] for j in range(i + 1, n))) / a[i][i]
    return x, False
