#include "homework/tools/verify/trajectory.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/io/reading/formats.hpp"
#include "homework/io/reading/headings.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::verification {
namespace {

using matrix_files::Matrix;
using matrix_files::Reading;
using Names = std::vector<std::string>;

const Names time_names{"t", "time", "times", "tt", "ts", "tout", "tspan"};
const Names state_names{"y", "yy", "ys", "yout", "x", "u", "z", "state", "states", "sol", "data"};

/// One spelling for θ₁, Theta_1 and th1, and one for omega1, w1, dtheta1, theta1_dot and theta1'.
std::string plain_name(std::string_view name) {
  std::string text = matrix_files::lowercase(name);
  std::erase_if(text, [](char c) { return std::string_view("_ \\${}").find(c) != absent; });
  const auto replace = [&](std::string_view from, std::string_view to) {
    if (const std::size_t at = text.find(from); at != absent) text.replace(at, from.size(), to);
  };
  replace("θ", "theta");
  replace("ω", "omega");
  replace("₁", "1");
  replace("₂", "2");
  if (text.ends_with("dot")) replace("dot", "'");
  if (std::find(time_names.begin(), time_names.end(), text) != time_names.end()) return "t";
  const std::size_t number = std::min(text.size(), text.find_first_of("0123456789'"));
  const std::string stem = text.substr(0, number);
  if (stem == "th") return "theta" + text.substr(number);
  if (stem == "omega" || stem == "om" || stem == "w" || stem == "dtheta" || stem == "thetadot")
    return "theta" + text.substr(number) + "'";
  return text;
}

std::size_t count_known(const Names& wanted, const Names& names) {
  return wanted.size() - static_cast<std::size_t>(std::ranges::count(places_of(wanted, names), absent));
}

bool first_column_rises(const Matrix& A) {
  for (std::size_t k = 1; k < A.rows(); ++k) {
    if (A(k, 0) < A(k - 1, 0)) return false;
  }
  return true;
}

Reading read(const std::string& argument, matrix_files::ReadOptions options, const Names& usual_names,
             Table& table) {
  options.series = true;
  options.usual_names = usual_names;
  Reading reading = matrix_files::read_argument(argument, options);
  table.notes.insert(table.notes.end(), reading.notes.begin(), reading.notes.end());
  if (reading.matrix.rows() * reading.matrix.cols() == 0) refuse("{} holds no rows", options.argument);
  return reading;
}

/// The times, and beside them the states, which SciPy keeps in rows.
Matrix joined(const Matrix& times, Matrix states) {
  const std::size_t count = times.rows() * times.cols();
  if (states.rows() != count) states = matrix_files::transposed(states);
  if (std::min(times.rows(), times.cols()) != 1 || states.rows() != count) {
    refuse("the times are {} x {} and the states {} x {}, but each state needs one time", times.rows(),
           times.cols(), states.cols(), states.rows());
  }
  Matrix A(count, states.cols() + 1);
  std::copy_n(states.data(), count * states.cols(), std::copy_n(times.data(), count, A.data()));
  return A;
}

/// Where the times are if the table lacks them: as given, or in a variable beside the states.
std::string place_of_times(const TableSource& source, const Reading& reading, std::size_t variables) {
  if (!source.times.empty() || source.table == "-") return source.times;
  if (reading.matrix.rows() != variables && reading.matrix.cols() != variables) return {};
  const std::size_t place = places_of({"t"}, reading.other_variables)[0];
  if (place == absent) return {};
  const bool names_a_variable = !std::filesystem::exists(source.table);
  return source.table.substr(0, names_a_variable ? source.table.rfind(':') : absent) + ':' +
         reading.other_variables[place];
}

/// Whether the first row is pandas's header 0, 1, 2, ..., above the row of t = 0.
bool numbers_the_columns(const Matrix& A) {
  for (std::size_t j = 0; j < A.cols(); ++j) {
    if (A(0, j) != static_cast<double>(j)) return false;
  }
  return A.rows() > 1 && A(1, 0) == 0;
}

void take_rows(const Matrix& A, std::size_t times, Table& table) {
  for (std::size_t k = numbers_the_columns(A) ? 1 : 0; k < A.rows(); ++k) {
    const double t = A(k, times);
    Vector row(A.cols() - 1);
    for (std::size_t j = 0; j < row.size(); ++j) row[j] = A(k, j < times ? j : j + 1);
    if (!std::isfinite(t) || (!table.t.empty() && t < table.t.back())) {
      // A run that has blown up may have lost its times too.
      if (!table.t.empty() && !std::isfinite(table.rows.back().sum())) return;
      refuse("the times must rise, but row {} has {} in column {}; if t is another column, name them with {}",
             k + 1, t, times + 1, table.columns_option);
    }
    table.t.push_back(t);
    table.rows.push_back(row);
  }
}

}  // namespace

std::vector<std::size_t> places_of(const Names& wanted, const Names& names) {
  std::vector<std::size_t> places(wanted.size(), absent);
  for (const bool exactly : {true, false}) {
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      for (std::size_t j = 0; j < names.size() && places[i] == absent; ++j) {
        const bool same = exactly ? wanted[i] == names[j] : plain_name(wanted[i]) == plain_name(names[j]);
        if (same && std::find(places.begin(), places.end(), j) == places.end()) places[i] = j;
      }
    }
  }
  return places;
}

void find_precision(const Table& table, const std::vector<std::size_t>& places, Trajectory& trajectory) {
  constexpr std::size_t sample = 200;
  int digits = 0;
  int last_exponent = 0;
  for (std::size_t k = 0; k < table.rows.size(); k += 1 + table.rows.size() / sample) {
    for (const std::size_t j : places) {
      if (j == absent || !std::isfinite(table.rows[k][j])) continue;
      const double x = table.rows[k][j];
      int shown = 1;
      while (shown < 17 && matrix_files::to_number(fmt::format("{:.{}e}", x, shown - 1)) != x) ++shown;
      digits = std::max(digits, shown);
      if (x != 0)
        last_exponent =
            std::min(last_exponent, static_cast<int>(std::floor(std::log10(std::abs(x)))) + 1 - shown);
    }
  }
  // Round numbers alone, as in a table that never leaves its start, were not rounded.
  if (digits < 3) return;
  trajectory.digits = digits;
  trajectory.last_place = std::pow(10.0, last_exponent);
}

void Trajectory::keep_rows(const std::function<bool(std::size_t)>& keep) {
  std::vector<std::size_t> kept;
  for (std::size_t k = 0; k < t.size(); ++k) {
    if (keep(k)) kept.push_back(k);
  }
  const auto thin = [&](auto& rows) {
    for (std::size_t k = 0; k < kept.size(); ++k) rows[k] = rows[kept[k]];
    rows.resize(kept.size());
  };
  thin(t);
  thin(y);
  if (!uncertainty.empty()) thin(uncertainty);
}

double Trajectory::rounding(double x) const {
  return std::max(last_place, std::pow(10.0, std::floor(std::log10(std::abs(x))) + 1 - digits)) / 2;
}

Table read_table(const TableSource& source, const Model& model) {
  const std::size_t n = model.variables.size();
  Names wanted{"t"};
  wanted.insert(wanted.end(), model.columns.begin(), model.columns.begin() + static_cast<std::ptrdiff_t>(n));
  Table table{.times_option = source.times_option, .columns_option = source.columns_option};
  const Reading reading = read(source.table, source.options, state_names, table);
  Names names = source.columns;
  if (names.empty())
    names = matrix_files::column_names(reading, [&](const Names& found) {
      return count_known(wanted, found) + count_known({"x1", "y1", "p1"}, found);
    });
  if (!reading.text_columns.empty() && source.times.empty())
    names = matrix_files::names_of_numbers(names, reading);
  Matrix A = reading.matrix;

  if (const std::string times = place_of_times(source, reading, n); !times.empty()) {
    matrix_files::ReadOptions options = source.options;
    options.argument = source.times_option;
    A = joined(read(times, options, time_names, table).matrix, A);
    if (!names.empty() && names.size() + 1 == A.cols()) names.insert(names.begin(), "t");
  } else if (names.size() != A.cols() && A.rows() > n && A.cols() > n + 1 &&
             first_column_rises(matrix_files::transposed(A)) &&
             (A.rows() == n + 1 || !first_column_rises(A))) {
    A = matrix_files::transposed(A);
    table.notes.emplace_back("took the first row as the times, and each further row as a variable");
  }
  if (!names.empty() && names.size() != A.cols())
    refuse("{} has {} names, but the table has {} columns", source.columns_option, names.size(), A.cols());

  // Without a name, the times are in the first column that is no variable's.
  const std::vector<std::size_t> named = places_of(wanted, names);
  std::size_t times = named[0] == absent ? 0 : named[0];
  while (named[0] == absent && std::ranges::count(named, times) > 0) ++times;
  if (times == A.cols() || A.cols() == 1)
    refuse("the table needs the times and {}. If the times are kept apart, give them with {}",
           fmt::join(wanted.begin() + 1, wanted.end(), ", "), source.times_option);
  if (named[0] == absent && !names.empty())
    table.notes.push_back(fmt::format("took the column {} as t", names[times]));
  if (!names.empty()) names.erase(names.begin() + static_cast<std::ptrdiff_t>(times));
  table.names = names;
  const auto says_ms = [](const std::string& line) {
    return line.find("(ms)") != std::string::npos || line.find("[ms]") != std::string::npos;
  };
  if (model.has_units && std::ranges::any_of(reading.headings, says_ms)) {
    for (std::size_t k = 0; k < A.rows(); ++k) A(k, times) /= 1000;
    table.notes.emplace_back("the times are in milliseconds, as their heading says");
  }
  take_rows(A, times, table);
  return table;
}

}  // namespace homework::verification
