#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "homework/errors.hpp"
#include "homework/io/reading/inputs.hpp"
#include "homework/tools/grade/criteria.hpp"

namespace homework::grading {
namespace {

double points_in(const nlohmann::json& value, const std::string& what) {
  if (!value.is_number() || value.get<double>() < 0 || value.get<double>() > 1e6)
    refuse("{} needs a number of points from 0 to 1e6, not {}", what, value.dump());
  return value.get<double>();
}

/// `value` is the routine's total, or an object with the points of some of its criteria.
void set_points(const std::string& routine, const nlohmann::json& value, std::vector<Criterion>& criteria) {
  std::vector<Criterion*> own;
  std::vector<std::string> keys;
  double total = 0;
  for (Criterion& criterion : criteria) {
    if (name_of(criterion.routine) != routine) continue;
    own.push_back(&criterion);
    keys.push_back(criterion.key);
    total += criterion.points;
  }
  if (own.empty()) refuse("'{}' is not LUfac, Lsolve or Usolve, or is left out of this assignment", routine);
  if (!value.is_object()) {
    for (Criterion* criterion : own)
      criterion->points = criterion->points * points_in(value, routine) / total;
    return;
  }
  for (const auto& item : value.items()) {
    const auto named = std::ranges::find(own, item.key(), &Criterion::key);
    if (named == own.end())
      refuse("{} has no criterion '{}', only {}", routine, item.key(), fmt::join(keys, ", "));
    (*named)->points = points_in(item.value(), item.key());
  }
}

}  // namespace

void apply_rubric(const std::filesystem::path& file, std::vector<Criterion>& criteria) {
  std::ifstream stream(file);
  if (!stream || std::filesystem::is_directory(file)) refuse("cannot read '{}'", file.string());
  remember_input(file);
  try {
    const nlohmann::json rubric = nlohmann::json::parse(stream, nullptr, true, /*ignore_comments=*/true);
    if (!rubric.is_object()) throw UsageError(R"(the file must hold an object such as {"LUfac": 30})");
    for (const auto& item : rubric.items()) set_points(item.key(), item.value(), criteria);
  } catch (const nlohmann::json::exception& error) {
    refuse("'{}' is not JSON: {}", file.string(), error.what());
  }
}

}  // namespace homework::grading
