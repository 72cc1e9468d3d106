#include <algorithm>
#include <array>
#include <complex>
#include <vector>

#include <lufac/kernels/dense.hpp>
#include <lufac/kernels/recursive.hpp>
#include <lufac/kernels/small.hpp>
#include <lufac/kernels/threads.hpp>
#include <lufac/scalar.hpp>

namespace lufac::kernels {
namespace {

/// Right-hand sides are solved one by one if there are fewer than this.
constexpr std::size_t fewest_in_block = 3;

/// The columns that are factored between two meetings of the threads.
constexpr std::size_t step_cols = 128;

template <Tuned T>
const KernelTable<T>& kernels_for(Heap heap) {
  if (heap == Heap::allowed) return active_kernels<T>();
  static const KernelTable<T> frugal = [] {
    KernelTable<T> table = active_kernels<T>();
    table.subtract_product = table.subtract_unpacked;
    return table;
  }();
  return frugal;
}

/// A thread needs about a millisecond of work to repay its waking and the traffic between caches.
std::size_t threads_for(std::size_t n, std::size_t cols, Heap heap) {
  const std::size_t deserved = std::min(n * n * cols >> 26, cols / 32);
  return deserved < 2 || heap == Heap::forbidden ? 1 : std::min(deserved, available_threads());
}

/// Calls work(columns) on an equal share of B's columns in each thread.
template <Tuned T, class Work>
void share_columns(const Block<T>& B, Heap heap, Work work) {
  const std::size_t threads = threads_for(B.rows, B.cols, heap);
  if (threads == 1) return work(B);
  run_tasks(threads, threads,
            [&](std::size_t t) { work(B.column_range(B.cols * t / threads, B.cols * (t + 1) / threads)); });
}

/// Where the tasks of a step begin, and where the last ends. The first is the next panel. The others shrink,
/// so that the threads finish together, yet few of them pack the same multipliers.
std::vector<std::size_t> task_bounds(std::size_t first, std::size_t n, std::size_t threads) {
  std::vector<std::size_t> bounds{first, std::min(n, first + step_cols)};
  while (bounds.back() < n) {
    const std::size_t share = std::max((n - bounds.back()) / threads / 8 * 8, step_cols / 2);
    bounds.push_back(std::min(n, bounds.back() + share));
  }
  return bounds;
}

/// Blocked elimination with look-ahead: one thread factors the next panel while the others still apply this.
template <Tuned T>
void factor_in_threads(const KernelTable<T>& kernels, const Block<T>& A, std::size_t* p,
                       std::size_t threads) {
  const std::size_t n = A.rows;
  recursive::factor(kernels, A.column_range(0, step_cols), p);
  for (std::size_t k = 0; k + step_cols < n; k += step_cols) {
    const std::size_t next = k + step_cols;
    const std::vector<std::size_t> bounds = task_bounds(next, n, threads);
    run_tasks(bounds.size() - 1, threads, [&](std::size_t t) {
      const Block<T> columns = A.column_range(bounds[t], bounds[t + 1]);
      recursive::catch_up<T>(kernels, A.part(k, k, n - k, step_cols), p + k, columns.row_range(k, n));
      if (t == 0) recursive::factor(kernels, columns.row_range(next, n), p + next);
    });
  }
  for (std::size_t k = 0; k < n; ++k) p[k] += k / step_cols * step_cols;
  run_tasks((n - 1) / step_cols, threads, [&](std::size_t t) {
    recursive::swap_rows(A.column_range(t * step_cols, (t + 1) * step_cols), p, (t + 1) * step_cols, n);
  });
}

/// The unrolled routine wants no gaps between the columns, so it works on a copy.
template <Tuned T>
bool factor_small_view(const Block<T>& A, std::size_t* p) {
  const std::size_t n = A.rows;
  std::array<T, largest_small<T> * largest_small<T>> copy;
  for (std::size_t j = 0; j < n; ++j) std::copy_n(&A(0, j), n, &copy[j * n]);
  const bool finite = small_kernels<T>(n).factor(copy.data(), p);
  for (std::size_t j = 0; j < n; ++j) std::copy_n(&copy[j * n], n, &A(0, j));
  return finite;
}

template <Tuned T>
bool all_finite(const T* x, std::size_t count, std::size_t stride) {
  bool finite = true;
  for (std::size_t i = 0; i < count; ++i) finite &= detail::is_finite(x[i * stride]);
  return finite;
}

}  // namespace

template <Tuned T>
bool Dense<T>::factor(const Block<T>& A, std::size_t* p, Heap heap) {
  if (A.rows <= largest_small<T>) return factor_small_view(A, p);
  if (const std::size_t threads = threads_for(A.rows, A.cols, heap); threads > 1) {
    factor_in_threads(kernels_for<T>(heap), A, p, threads);
  } else {
    recursive::factor(kernels_for<T>(heap), A, p);
  }
  return all_finite(A.data, A.rows, A.ld + 1);
}

template <Tuned T>
bool Dense<T>::solve_lower(const Block<const T>& L, const std::size_t* p, const Block<T>& B, Heap heap) {
  const KernelTable<T>& kernels = kernels_for<T>(heap);
  share_columns(B, heap, [&](const Block<T>& share) {
    recursive::swap_rows(share, p, 0, L.rows);
    if (share.cols >= fewest_in_block) return recursive::solve_lower(kernels, L, share);
    for (std::size_t j = 0; j < share.cols; ++j) kernels.lower_vector(L, &share(0, j));
  });
  return all_finite(&B(B.rows - 1, 0), B.cols, B.ld);
}

template <Tuned T>
bool Dense<T>::solve_upper(const Block<const T>& U, const Block<T>& C, Heap heap) {
  const KernelTable<T>& kernels = kernels_for<T>(heap);
  share_columns(C, heap, [&](const Block<T>& share) {
    if (share.cols >= fewest_in_block) return recursive::solve_upper(kernels, U, share);
    for (std::size_t j = 0; j < share.cols; ++j) kernels.upper_vector(U, &share(0, j));
  });
  return all_finite(C.data, C.cols, C.ld);
}

template struct Dense<float>;
template struct Dense<double>;
template struct Dense<std::complex<double>>;

}  // namespace lufac::kernels
