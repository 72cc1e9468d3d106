#include <cmath>
#include <utility>
#include <vector>

using Rows = std::vector<std::vector<double>>;

inline int LUfac(Rows& A, std::vector<int>& p) {
  const int n = A.size();
  if (int(A[0].size()) != n) return 1;
  for (int k = 0; k < n; ++k) {
    p.push_back(k);
    for (int i = k; i < n; ++i)
      if (std::abs(A[i][k]) > std::abs(A[p[k]][k])) p[k] = i;
    std::swap(A[k], A[p[k]]);
    for (int i = k + 1; i < n && A[k][k] != 0; ++i) {
      A[i][k] /= A[k][k];
      for (int j = k + 1; j < n; ++j) A[i][j] -= A[i][k] * A[k][j];
    }
  }
  return 0;
}

inline int Lsolve(const Rows& A, const std::vector<int>& p, std::vector<double>& b) {
  if (b.size() != A.size() || p.size() != A.size()) return 1;
  for (int k = 0; k < int(b.size()); ++k) std::swap(b[k], b[p[k]]);
  for (int i = 0; i < int(b.size()); ++i)
    for (int j = 0; j < i; ++j) b[i] -= A[i][j] * b[j];
  return 0;
}

inline int Usolve(const Rows& A, std::vector<double>& c) {
  if (c.size() != A.size()) return 1;
  for (int i = c.size() - 1; i >= 0; --i) {
    if (A[i][i] == 0) return i + 2;
    for (int j = i + 1; j < int(c.size()); ++j) c[i] -= A[i][j] * c[j];
    c[i] /= A[i][i];
  }
  return 0;
}
