// What would have made a table's rows: which method, and which value of a parameter.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "homework/tools/verify/defects.hpp"

namespace homework::verification {

/// The model with one of its numerical Model::parameters changed. It may throw UsageError.
using ModelChanger = std::function<Model(const std::string& parameter, double value)>;

struct OtherValue {
  std::string parameter;
  double given;
  double value;
};

struct Explanation {
  /// Set if this method's steps give the rows.
  std::optional<Stepper> stepper{};
  /// Each alone explains the rows. There are several where only a ratio matters, as of two masses.
  std::vector<OtherValue> values{};
};

[[nodiscard]] Explanation explain(const Model& model, const ModelChanger& change, const Trajectory& table);

}  // namespace homework::verification
