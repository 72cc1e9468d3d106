#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include <lufac/detail/reflector.hpp>
#include <lufac/qr.hpp>

namespace lufac {

QR::QR(Matrix<double> A) : factors_(std::move(A)), order_(factors_.cols()) {
  const std::size_t m = factors_.rows(), n = factors_.cols();
  std::iota(order_.begin(), order_.end(), std::size_t{0});
  for (std::size_t k = 0; k < std::min(m, n); ++k) {
    const auto tail = [&](std::size_t j) { return std::span(&factors_(k, j), m - k); };
    // The lengths are found afresh, as updated ones lose the digits that decide the rank.
    std::size_t longest = k;
    double most = 0;
    for (std::size_t j = k; j < n; ++j) {
      const double length = detail::norm2(tail(j));
      if (length > most) longest = j;
      most = std::max(most, length);
    }
    if (longest != k) std::swap_ranges(&factors_(0, k), &factors_(0, k) + m, &factors_(0, longest));
    std::swap(order_[k], order_[longest]);
    taus_.push_back(detail::make_reflector(tail(k)));
    for (std::size_t j = k + 1; j < n; ++j) detail::reflect(tail(k), taus_[k], &factors_(k, j));
  }
}

std::size_t QR::rank(double tolerance) const {
  std::size_t k = 0;
  while (k < taus_.size() && !(std::abs(R(k, k)) <= tolerance * std::abs(R(0, 0)))) ++k;
  return k;
}

std::vector<double> QR::rotated(std::vector<double> b) const {
  if (b.size() != factors_.rows()) throw std::invalid_argument("QR: b needs an entry for each row");
  for (std::size_t k = 0; k < taus_.size(); ++k)
    detail::reflect({&factors_(k, k), b.size() - k}, taus_[k], &b[k]);
  return b;
}

std::vector<double> QR::back_substituted(std::span<const double> c) const {
  if (c.size() > taus_.size()) throw std::invalid_argument("QR: c is longer than R's diagonal");
  std::vector<double> x(order_.size());
  for (std::size_t i = c.size(); i-- > 0;) {
    double sum = c[i];
    for (std::size_t j = i + 1; j < c.size(); ++j) sum -= R(i, j) * x[order_[j]];
    x[order_[i]] = sum / R(i, i);
  }
  return x;
}

std::vector<double> QR::solve(std::vector<double> b, double tolerance) const {
  b = rotated(std::move(b));
  return back_substituted(std::span(b).first(rank(tolerance)));
}

}  // namespace lufac
