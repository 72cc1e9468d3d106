// With m(x) the product of all (x - c_k), the polynomial u = m + m' / z + m'' / z^2 + ... has u' = z u at
// every node. So z is an eigenvalue of inv(A) if u(0) = 0, and the values u(c_k) are its eigenvector.
#include <algorithm>
#include <complex>
#include <vector>

#include <lufac/matrix.hpp>
#include <lufac/textbook.hpp>
#include <odes/detail/radau/tableau.hpp>

namespace odes::detail::radau {
namespace {

using Wide = long double;
using Complex = std::complex<Wide>;

/// z^s u(x), which as a polynomial in z is monic after division by m(x).
Complex eigenpolynomial(const std::array<double, slots>& c, std::size_t s, Wide x, const Complex& z) {
  std::array<Wide, slots> derivatives{1};  // of m at x, by Leibniz's rule
  for (std::size_t k = 0; k < s; ++k) {
    for (std::size_t j = s; j > 0; --j) {
      derivatives[j] = derivatives[j] * (x - c[k]) + static_cast<Wide>(j) * derivatives[j - 1];
    }
    derivatives[0] *= x - c[k];
  }
  Complex sum = 0;
  for (std::size_t j = 0; j <= s; ++j) sum = sum * z + derivatives[j];
  return sum;
}

/// The real eigenvalue and those above the real axis, by the Weierstrass (Durand-Kerner) iteration.
std::vector<Complex> upper_eigenvalues(const std::array<double, slots>& c, std::size_t s) {
  Wide leading = 1;
  std::vector<Complex> z;
  for (std::size_t k = 0; k < s; ++k) {
    leading *= -c[k];
    z.emplace_back(s, 3 * (static_cast<Wide>(k) - static_cast<Wide>(s - 1) / 2));
  }
  for (int round = 0; round < 20; ++round) {
    for (std::size_t k = 0; k < s; ++k) {
      Complex others = leading;
      for (std::size_t j = 0; j < s; ++j) others *= j == k ? 1 : z[k] - z[j];
      z[k] -= eigenpolynomial(c, s, 0, z[k]) / others;
    }
  }
  std::sort(z.begin(), z.end(), [](const Complex& a, const Complex& b) { return a.imag() < b.imag(); });
  z[s / 2].imag(0);
  return {z.begin() + static_cast<std::ptrdiff_t>(s / 2), z.end()};
}

}  // namespace

Decoupling decouple(const std::array<double, slots>& c, std::size_t s) {
  Decoupling result;
  const std::vector<Complex> z = upper_eigenvalues(c, s);
  for (std::size_t m = 0; m < most_systems; ++m) {
    result.eigenvalues[m] = static_cast<double>(z[std::min(m, s / 2)].real());
    result.eigenvalues[m + most_systems] = static_cast<double>(z[std::min(m, s / 2)].imag());
  }

  // Z is the real part of the sum of v_m w_m, so the columns of V are Re v and -Im v.
  lufac::Matrix<Wide> V(s, s);
  for (std::size_t m = 0; m <= s / 2; ++m) {
    for (std::size_t k = 0; k < s; ++k) {
      const Complex v = eigenpolynomial(c, s, c[k], z[m]) / eigenpolynomial(c, s, 1, z[m]);
      V(k, m) = v.real();
      if (m > 0) V(k, m + s / 2) = -v.imag();
    }
  }
  for (std::size_t j = 0; j < s; ++j) {
    for (std::size_t k = 0; k < s; ++k) result.to_stages[k + j * slots] = static_cast<double>(V(k, j));
  }

  std::vector<std::size_t> p(s);
  lufac::textbook::LUfac(V, p);
  for (std::size_t k = 0; k < s; ++k) {
    std::vector<Wide> column(s);
    column[k] = 1;
    lufac::textbook::Lsolve(V, p, column);
    lufac::textbook::Usolve(V, column);
    for (std::size_t j = 0; j < s; ++j) {
      result.to_systems[decoupled_slot(j, s) + k * slots] = static_cast<double>(column[j]);
    }
  }
  return result;
}

}  // namespace odes::detail::radau
