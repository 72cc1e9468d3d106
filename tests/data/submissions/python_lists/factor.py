from tools import largest_below


def lufac(matrix):
    a = [list(row) for row in matrix]
    n = len(a)
    if any(len(row) != n for row in a):
        return a, [], True
    swaps = []
    for k in range(n - 1):
        m = largest_below(a, k)
        swaps.append(m)
        a[k], a[m] = a[m], a[k]
        for i in range(k + 1, n if a[k][k] else 0):
            a[i][k] /= a[k][k]
            for j in range(k + 1, n):
                a[i][j] -= a[i][k] * a[k][j]
    return a, swaps, False


size = int(input("Size of the test? "))
print(lufac([[1.0] * size] * size))
exit()
