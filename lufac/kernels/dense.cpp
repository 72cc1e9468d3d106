#include <algorithm>
#include <array>
#include <complex>
#include <vector>

#include <lufac/kernels/dense.hpp>
#include <lufac/kernels/recursive.hpp>
#include <lufac/kernels/small.hpp>
#include <lufac/kernels/threads.hpp>
#include <lufac/kernels/workspace.hpp>
#include <lufac/scalar.hpp>

namespace lufac::kernels {
namespace {

/// Right-hand sides are solved one by one if there are fewer than this.
constexpr std::size_t fewest_in_block = 3;

static_assert(room_by_rows(largest_by_rows) * sizeof(double) <= workspace_bytes);

/// The columns that are factored between two meetings of the threads.
constexpr std::size_t step_cols = 128;

template <Tuned T>
const KernelTable<T>& kernels_for(Heap heap) {
  if (heap == Heap::allowed) return active_kernels<T>();
  static const KernelTable<T> frugal = [] {
    KernelTable<T> table = active_kernels<T>();
    table.subtract_product = table.subtract_unpacked;
    table.factor_by_rows = nullptr;
    return table;
  }();
  return frugal;
}

/// A thread must get a few milliseconds of work, which is what waking it can cost on a busy machine.
std::size_t threads_for(std::size_t n, std::size_t cols, Heap heap) {
  const std::size_t deserved = std::min(n * n * cols >> 28, cols / 32);
  return deserved < 2 || heap == Heap::forbidden ? 1 : std::min(deserved, available_threads());
}

/// Calls work(columns) on an equal share of B's columns in each thread.
template <Tuned T, class Work>
void share_columns(const Block<T>& B, Heap heap, Work work) {
  const std::size_t threads = threads_for(B.rows, B.cols, heap);
  if (threads == 1) return work(B);
  Stage shares;
  for (std::size_t t = 0; t < threads; ++t) {
    shares.emplace_back([=] { work(B.column_range(B.cols * t / threads, B.cols * (t + 1) / threads)); });
  }
  run_stages({shares}, threads);
}

/// Applies the panel that starts at column k to the columns on its right. The first task also factors
/// the next panel. The others shrink, so that the threads finish together without many small tasks.
template <Tuned T>
Stage apply_panel(const KernelTable<T>& kernels, const Block<T>& A, std::size_t* p, std::size_t k,
                  std::size_t threads) {
  const std::size_t n = A.rows;
  const std::size_t next = k + step_cols;
  Stage tasks;
  for (std::size_t first = next, end = next; first < n; first = end) {
    const std::size_t share = std::max((n - first) / threads / 8 * 8, step_cols / 2);
    end = std::min(n, first + (first == next ? step_cols : share));
    tasks.emplace_back([=, &kernels, columns = A.column_range(first, end)] {
      recursive::catch_up<T>(kernels, A.part(k, k, n - k, step_cols), p + k, columns.row_range(k, n));
      if (first == next) recursive::factor(kernels, columns.row_range(next, n), p + next);
    });
  }
  return tasks;
}

/// Blocked elimination with look-ahead: one thread factors the next panel while the others still apply this.
template <Tuned T>
void factor_in_threads(const KernelTable<T>& kernels, const Block<T>& A, std::size_t* p,
                       std::size_t threads) {
  const std::size_t n = A.rows;
  std::vector<Stage> stages;
  Stage later_swaps;
  for (std::size_t k = 0; k + step_cols < n; k += step_cols) {
    stages.push_back(apply_panel(kernels, A, p, k, threads));
    later_swaps.emplace_back(
        [=] { recursive::swap_rows(A.column_range(k, k + step_cols), p, k + step_cols, n); });
  }
  stages.push_back({[=] {  // each panel counted its rows from its own top
    for (std::size_t k = 0; k < n; ++k) p[k] += k / step_cols * step_cols;
  }});
  stages.push_back(later_swaps);
  recursive::factor(kernels, A.column_range(0, step_cols), p);
  run_stages(stages, threads);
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

/// Returns false if that kernel does not suit A, or there is no memory for it.
template <Tuned T>
bool factored_by_rows(const KernelTable<T>& kernels, const Block<T>& A, std::size_t* p) {
  constexpr std::size_t largest_on_stack = 32;
  if (kernels.factor_by_rows == nullptr || A.rows < smallest_by_rows || A.rows > largest_by_rows)
    return false;
  alignas(64) std::array<double, room_by_rows(largest_on_stack)> stack;
  void* const memory = A.rows <= largest_on_stack ? stack.data() : workspace();
  if (memory != nullptr) kernels.factor_by_rows(A, p, static_cast<T*>(memory));
  return memory != nullptr;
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
  const KernelTable<T>& kernels = kernels_for<T>(heap);
  if (factored_by_rows(kernels, A, p)) return all_finite(A.data, A.rows, A.ld + 1);
  if (const std::size_t threads = threads_for(A.rows, A.cols, heap); threads > 1) {
    factor_in_threads(kernels, A, p, threads);
  } else {
    recursive::factor(kernels, A, p);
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
