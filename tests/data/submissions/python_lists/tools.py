def largest_below(a, k):
    return max(range(k, len(a)), key=lambda i: abs(a[i][k]))
