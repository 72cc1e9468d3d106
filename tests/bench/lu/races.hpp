// A race is one kind of work, given to lufac and to each peer that offers it. Every contender's time includes
// the copying of its input from a pool of distinct random matrices, so that no pivot can be predicted.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/bench/lu/contenders.hpp"

namespace bench::lu {

struct Race {
  std::string name;
  /// How many problems one timed call solves.
  std::size_t batch = 1;
};

enum class Number { real, single, complex };

/// Ours first.
const std::vector<Contender>& contenders();

// Each of these registers its work with the harness.
Race factor_race(std::size_t n, Number number = Number::real, int threads = 1);
Race fixed_race(std::size_t n);
Race solve_race(std::size_t n, std::size_t cols);
Race band_race(std::size_t n, std::size_t half);

using Times = std::map<std::string, double>;

/// For one problem, if the contender ran.
std::optional<double> seconds(const Times& times, const Race& race, const Contender& contender);

}  // namespace bench::lu
