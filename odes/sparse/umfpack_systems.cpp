// Radau's linear systems through UMFPACK, which factors a grid of 70 x 70 four times as fast as KLU does.
#include <array>
#include <complex>
#include <memory>
#include <new>
#include <type_traits>

#include <umfpack.h>

#include <odes/detail/radau/systems.hpp>
#include <odes/sparse.hpp>

namespace odes::detail::radau {
namespace {

using Index = int;

/// UMFPACK takes a complex matrix as pairs of doubles, if no array of imaginary parts is given.
template <class Number>
auto* doubles(Number* entries) {
  return reinterpret_cast<std::conditional_t<std::is_const_v<Number>, const double, double>*>(entries);
}

/// What the matrices z M / h - J share: their pattern, and where J and M lie in it.
struct Layout {
  explicit Layout(const Linearization<double>& J) : n(static_cast<Index>(J.size())) {
    std::vector<Place> places = J.pattern()->places();
    for (const auto& entry : J.mass()) places.emplace_back(entry.row, entry.col);
    const Pattern all(J.size(), places);
    starts.assign(all.starts().begin(), all.starts().end());
    rows.assign(all.rows().begin(), all.rows().end());
    for (const auto& [row, col] : places) positions.push_back(*all.find(row, col));

    umfpack_di_defaults(control.data());
    control[UMFPACK_ORDERING] = UMFPACK_ORDERING_METIS;  // the ordering serves many factorizations
    control[UMFPACK_IRSTEP] = 0;                         // Newton's iteration refines
  }

  Index n;
  std::vector<Index> starts, rows;
  /// Of J's entries, column by column, and then of M's.
  std::vector<std::size_t> positions;
  std::array<double, UMFPACK_CONTROL> control{};
};

/// One system. Its copies share the analysis of the pattern.
template <lufac::Scalar Number>
class SparseSystem {
 public:
  explicit SparseSystem(const Linearization<double>& J)
      : J_(J), layout_(std::make_shared<Layout>(J)), analysis_(std::make_shared<Handle>()), x_(J.size()) {}

  bool factor(const Number& shift) {
    const Layout& A = *layout_;
    std::vector<Number> values(A.rows.size());
    auto position = A.positions.begin();
    for (std::size_t j = 0; j < J_.size(); ++j)
      J_.for_column(j, [&](std::size_t /*i*/, double entry) { values[*position++] = -entry; });
    for (const auto& entry : J_.mass()) values[*position++] += shift * entry.value;

    factors_.reset();
    if (!*analysis_ && !analyse(doubles(values.data()))) return false;
    void* made = nullptr;
    const auto status = is_real
                            ? umfpack_di_numeric(A.starts.data(), A.rows.data(), doubles(values.data()),
                                                 analysis_->get(), &made, A.control.data(), nullptr)
                            : umfpack_zi_numeric(A.starts.data(), A.rows.data(), doubles(values.data()),
                                                 nullptr, analysis_->get(), &made, A.control.data(), nullptr);
    factors_ = owning(made, is_real ? umfpack_di_free_numeric : umfpack_zi_free_numeric);
    return succeeded(status);
  }

  bool solve(std::vector<Number>& b) {
    const double* const control = layout_->control.data();
    const auto status =
        is_real ? umfpack_di_solve(UMFPACK_A, nullptr, nullptr, nullptr, doubles(x_.data()),
                                   doubles(b.data()), factors_.get(), control, nullptr)
                : umfpack_zi_solve(UMFPACK_A, nullptr, nullptr, nullptr, nullptr, doubles(x_.data()), nullptr,
                                   doubles(b.data()), nullptr, factors_.get(), control, nullptr);
    b.swap(x_);
    return succeeded(status);
  }

 private:
  using Handle = std::shared_ptr<void>;
  static constexpr bool is_real = lufac::Real<Number>;

  static Handle owning(void* made, void (*release)(void**)) {
    return {made, [release](void* object) { release(&object); }};
  }

  static bool succeeded(Index status) {
    if (status == UMFPACK_ERROR_out_of_memory) throw std::bad_alloc();
    return status == UMFPACK_OK;
  }

  bool analyse(const double* values) {
    const Layout& A = *layout_;
    void* made = nullptr;
    const auto status = is_real ? umfpack_di_symbolic(A.n, A.n, A.starts.data(), A.rows.data(), values, &made,
                                                      A.control.data(), nullptr)
                                : umfpack_zi_symbolic(A.n, A.n, A.starts.data(), A.rows.data(), values,
                                                      nullptr, &made, A.control.data(), nullptr);
    *analysis_ = owning(made, is_real ? umfpack_di_free_symbolic : umfpack_zi_free_symbolic);
    return succeeded(status);
  }

  const Linearization<double>& J_;
  std::shared_ptr<const Layout> layout_;
  std::shared_ptr<Handle> analysis_;
  Handle factors_;
  std::vector<Number> x_;
};

std::unique_ptr<Systems<double>> make_sparse_systems(const Linearization<double>& J,
                                                     std::size_t most_stages) {
  return std::make_unique<SeparateSystems<double, SparseSystem<double>, SparseSystem<std::complex<double>>>>(
      J, most_stages);
}

}  // namespace
}  // namespace odes::detail::radau

void odes::use_sparse(Problem<double>& problem, std::vector<std::pair<std::size_t, std::size_t>> entries) {
  problem.sparsity = std::make_shared<const detail::Sparsity<double>>(
      detail::Sparsity<double>{std::move(entries), detail::radau::make_sparse_systems});
}
