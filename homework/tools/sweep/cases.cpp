#include "homework/tools/sweep/cases.hpp"

#include <algorithm>
#include <cmath>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "homework/io/reading/tokens.hpp"

namespace homework::sweeping {

std::string plain(std::string text) {
  for (const char* const prime : {"′", "’"}) boost::replace_all(text, prime, "'");
  for (const char* const minus : {"−", "–"}) boost::replace_all(text, minus, "-");
  boost::replace_all(text, "\u00A0", " ");
  return std::string(matrix_files::trimmed(text));
}

double GridAxis::place(double k) const {
  const double fraction = count > 1 ? k / static_cast<double>(count - 1) : 0;
  return log ? std::exp(std::lerp(std::log(from), std::log(to), fraction)) : std::lerp(from, to, fraction);
}

double GridAxis::value(std::uint64_t k) const {
  if (!list.empty()) return list[k];
  if (k == 0 || k + 1 == count) return k == 0 ? from : to;
  const double exact = place(static_cast<double>(k));
  const double rounding = 5e-16 * (log ? exact * (2 + std::abs(std::log(from)) + std::abs(std::log(to)))
                                       : std::max(std::abs(from), std::abs(to)));
  if (1e6 * rounding > std::abs(place(static_cast<double>(k + 1)) - exact)) return exact;
  const double tidy = std::abs(exact) <= rounding
                          ? 0
                          : matrix_files::to_number(fmt::format("{:.10g}", exact)).value_or(exact);
  return std::abs(tidy - exact) <= rounding ? tidy : exact;
}

std::vector<std::size_t> Cases::spread() const {
  std::vector<std::size_t> places;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (axes.empty() || axes[k].count > 1) places.push_back(k);
  }
  return places;
}

void Cases::values(std::uint64_t run, std::span<double> values) const {
  if (axes.empty()) std::copy_n(&table[run * names.size()], names.size(), values.begin());
  for (std::size_t k = axes.size(); k-- > 0; run /= axes[k].count)
    values[k] = axes[k].value(run % axes[k].count);
}

}  // namespace homework::sweeping
