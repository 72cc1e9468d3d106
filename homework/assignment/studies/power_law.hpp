#pragma once

#include <cmath>
#include <numeric>
#include <vector>

namespace homework {

/// The q of y = c x^q that fits the logarithms best. NaN unless there are two different x.
inline double fitted_power(std::vector<double> x, std::vector<double> y) {
  if (x.size() < 2) return NAN;
  for (double& value : x) value = std::log(value);
  for (double& value : y) value = std::log(value);
  const double mean = std::reduce(x.begin(), x.end()) / static_cast<double>(x.size());
  for (double& value : x) value -= mean;
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0) /
         std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
}

}  // namespace homework
