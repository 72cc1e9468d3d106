// Somebody's table of a model's motion, as times and states.
#pragma once

#include <optional>
#include <string>
#include <valarray>
#include <vector>

#include "homework/io/reading/read.hpp"
#include "homework/tools/run/runner.hpp"

namespace homework::verification {

using Vector = std::valarray<double>;

struct Trajectory {
  /// They never fall, and the first is 0 or later.
  std::vector<double> t{};
  /// The model's variables at each time.
  std::vector<Vector> y{};
  /// The time of the first row with NaN or infinity. The rows from there on are left out.
  std::optional<double> broken_at{};
  /// The most significant digits that any entry of a state has, and the place of the last digit of any.
  int digits = 17;
  double last_place = 0;
  /// What was assumed or noticed.
  std::vector<std::string> notes{};
  /// As in its TableSource.
  std::string columns_option{};

  /// How far from x its printed form may lie.
  [[nodiscard]] double rounding(double x) const;
};

struct TableSource {
  /// Each as for matrix_files::read_argument. `times` is empty unless they are kept apart.
  std::string table;
  std::string times{};
  /// The columns' names, in place of the table's own.
  std::vector<std::string> columns{};
  matrix_files::ReadOptions options{};
  /// What the user types to give `times` and `columns`, for messages.
  std::string times_option{}, columns_option{};
};

/// Finds the columns by their names, or else takes t and the state in order. Throws UsageError.
[[nodiscard]] Trajectory read_trajectory(const TableSource& source, const Model& model);

/// Turns degrees into radians, unwraps angles, and drops the rows that stand on an impact, as those may show
/// either side of it. Notes what it finds.
void undo_conventions(const Model& model, Trajectory& table);

}  // namespace homework::verification
