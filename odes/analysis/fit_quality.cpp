#include <algorithm>
#include <cmath>
#include <string>

#include <lufac/detail/reflector.hpp>
#include <odes/analysis/fit_quality.hpp>

namespace odes::analysis {
namespace {

/// A pattern below the first part of the spread is a solver's or a printer's. Past the second it is a misfit.
constexpr double least_pattern = 1e-5, gross_pattern = 0.05;

std::string with_name(const std::string& names, const std::string& name) {
  return detail::listed({names, name}, ", ");
}

/// The unknowns that take part in a combination of columns that is 0.
std::vector<bool> dependent_unknowns(const lufac::QR& qr, std::size_t rank, double tolerance) {
  std::vector<bool> is_dependent(qr.order().size());
  for (std::size_t k = rank; k < is_dependent.size(); ++k) {
    Vector column(rank);
    for (std::size_t i = 0; i < rank; ++i) column[i] = qr.R(i, k);
    const Vector parts = qr.back_substituted(column);
    for (std::size_t j = 0; j < parts.size(); ++j)
      is_dependent[j] = is_dependent[j] || j == qr.order()[k] || std::abs(parts[j]) > std::sqrt(tolerance);
  }
  return is_dependent;
}

}  // namespace

std::vector<Scatter> scatters_of(const Measurements& data, const Vector& r) {
  std::vector<std::vector<std::pair<double, double>>> series(data.columns().size());
  for (std::size_t i = 0; i < r.size(); ++i)
    series[data.points()[i].column].emplace_back(data.points()[i].t, r[i]);
  std::vector<Scatter> scatters(series.size());
  for (std::size_t c = 0; c < series.size(); ++c) {
    const double spread = data.columns()[c].spread, count = static_cast<double>(series[c].size());
    if (spread == 0) continue;
    std::ranges::stable_sort(series[c], {}, &std::pair<double, double>::first);
    double squares = 0, steps = 0;
    for (std::size_t k = 0; k < series[c].size(); ++k) {
      squares += std::pow(series[c][k].second / spread, 2);
      if (k > 0) steps += std::pow((series[c][k].second - series[c][k - 1].second) / spread, 2);
    }
    // By Durbin and Watson's statistic. For noise it is 0, give or take 1 / sqrt(count).
    const double likeness = 1 - steps / squares / 2;
    scatters[c].part = std::sqrt(squares / count);
    scatters[c].has_pattern =
        scatters[c].part > least_pattern && likeness > std::max(0.3, 2.6 / std::sqrt(count));
  }
  return scatters;
}

void add_uncertainty(const Minimum& minimum, const Vector& guess, Fit& fit) {
  // By which others must inflate an error that passes the value, or by which it must pass it alone.
  constexpr double telling_factor = 30;
  const std::size_t p = minimum.x.size();
  const ScaledJacobian J(minimum.at.J);
  const std::size_t rank = J.qr.rank(minimum.at.rank_tolerance);
  lufac::Matrix<double> inverse(p, p);  // of J'J, which is inv(R) inv(R)'
  for (std::size_t k = 0; k < rank; ++k) {
    Vector unit(k + 1);
    unit[k] = 1;
    const Vector column = J.qr.back_substituted(unit);
    for (std::size_t i = 0; i < p * p; ++i) inverse(i % p, i / p) += column[i % p] * column[i / p];
  }
  const std::vector<bool> is_dependent = dependent_unknowns(J.qr, rank, minimum.at.rank_tolerance);
  const double s = fit.count > p
                       ? lufac::detail::norm2(minimum.at.r) / std::sqrt(static_cast<double>(fit.count - p))
                       : NAN;
  fit.correlations = {p, p};
  std::string alike, idle;
  for (std::size_t j = 0; j < p; ++j) {
    Fit::Parameter& parameter = fit.parameters[j];
    const double inflation = std::sqrt(inverse(j, j));
    parameter.standard_error = is_dependent[j] ? HUGE_VAL : s * inflation / J.lengths[j];
    // A value that is 0 within its error is determined all the same, unless others make that error large.
    const bool is_vague = parameter.standard_error > std::abs(parameter.value);
    const bool passes_guess = guess[j] != 0 && parameter.standard_error > std::abs(guess[j]) / 100;
    const bool is_alike =
        J.lengths[j] > 0 &&
        (is_dependent[j] || (is_vague && inflation > (passes_guess ? telling_factor : 1e4)));
    const bool is_idle =
        J.lengths[j] == 0 ||
        (guess[j] != 0 &&
         parameter.standard_error > telling_factor * std::max(std::abs(parameter.value), std::abs(guess[j])));
    parameter.undetermined = is_alike || is_idle;
    if (parameter.undetermined)
      (is_alike ? alike : idle) = with_name(is_alike ? alike : idle, parameter.name);
    for (std::size_t i = 0; i < p; ++i) {
      fit.correlations(i, j) = i == j ? 1
                               : is_dependent[i] || is_dependent[j]
                                   ? NAN
                                   : inverse(i, j) / (inflation * std::sqrt(inverse(i, i)));
    }
  }
  if (!alike.empty())
    fit.notes.push_back(
        "the data do not determine " + alike +
        ": a change in one can be made up for by other unknowns, so fix one of them or measure more");
  if (!idle.empty())
    fit.notes.push_back("the data do not determine " + idle + ", on which the model hardly depends here");
  if (fit.count == p)
    fit.notes.emplace_back("there are as many unknowns as values, so there are no standard errors");
}

void add_verdict(const Measurements& data, const FitRequest& request, const Vector& r, Fit& fit) {
  const std::vector<Scatter> scatters = scatters_of(data, r);
  std::string gross, slight;
  double least_part = HUGE_VAL;
  for (std::size_t c = 0; c < scatters.size(); ++c) {
    if (data.columns()[c].spread > 0) least_part = std::min(least_part, scatters[c].part);
    if (!scatters[c].has_pattern) continue;
    const double percent = 100 * scatters[c].part;
    std::string& names = scatters[c].part > gross_pattern ? gross : slight;
    names = with_name(names, request.columns[c].name + " (" + detail::show(percent, percent < 99 ? 2 : 4) +
                                 "% of its spread)");
  }
  const std::string cure = "; check the equations and the units, free more names, or give better guesses";
  const bool explains_little =
      std::isfinite(least_part) && least_part > 0.7 && fit.count > fit.parameters.size();
  fit.fits = gross.empty() && !explains_little;
  if (!gross.empty()) {
    fit.notes.push_back("the model does not fit: the residuals follow a pattern in " + gross + cure);
  } else if (explains_little) {
    fit.notes.push_back(
        "the model does not fit, or the data are mostly noise: it explains about half of their variance at "
        "most" +
        cure);
  } else if (!slight.empty()) {
    fit.notes.push_back("the residuals are small, but follow a pattern in " + slight +
                        ": the model misses something, and the standard errors are too small");
  }
}

}  // namespace odes::analysis
