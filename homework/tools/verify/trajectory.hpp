// Somebody's table of a model's motion, as times and states.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <valarray>
#include <vector>

#include "homework/io/reading/read.hpp"
#include "homework/tools/run/runner.hpp"

namespace homework::verification {

using Vector = std::valarray<double>;

struct Trajectory {
  /// They never fall, and the first is not before the model's start.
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
  /// The variables that the table lacks, and that were estimated. If there are any, how far off each row may
  /// be.
  std::vector<std::size_t> derived{};
  std::vector<Vector> uncertainty{};
  /// y[0] before its angles were unwrapped, for quoting.
  Vector first_row{};

  /// How far from x its printed form may lie.
  [[nodiscard]] double rounding(double x) const;
  /// `keep` is asked about every row before any goes.
  void keep_rows(const std::function<bool(std::size_t)>& keep);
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

/// The times, and the other columns, whose meaning is still open.
struct Table {
  std::vector<double> t{};
  std::vector<Vector> rows{};
  /// Of those columns. Empty if they have none.
  std::vector<std::string> names{};
  std::vector<std::string> notes{};
  std::string times_option{}, columns_option{};

  [[nodiscard]] std::size_t width() const { return rows[0].size(); }
};

/// It has at least one row. Throws UsageError.
[[nodiscard]] Table read_table(const TableSource& source, const Model& model);

inline constexpr std::size_t absent = std::string::npos;
/// For each wanted name its place among `names`, in any usual spelling, or `absent`.
[[nodiscard]] std::vector<std::size_t> places_of(const std::vector<std::string>& wanted,
                                                 const std::vector<std::string>& names);

/// Sets the trajectory's digits from those of the table's columns at `places`.
void find_precision(const Table& table, const std::vector<std::size_t>& places, Trajectory& trajectory);

/// Unwraps angles, and drops the rows that stand on an impact, as those may show either side of it. Notes
/// what it finds.
void undo_conventions(const Model& model, Trajectory& table);

}  // namespace homework::verification
