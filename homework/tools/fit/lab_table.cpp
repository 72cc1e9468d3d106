#include "homework/tools/fit/lab_table.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <odes/analysis/flow.hpp>

#include "homework/errors.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/io/reading/headings.hpp"
#include "homework/io/reading/records.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework {
namespace {

using matrix_files::lowercase, matrix_files::trimmed;
using Names = std::vector<std::string>;

/// As in "x (m)", "x [m]" and "x/m", but u[3] keeps its index.
std::string without_unit(std::string_view heading) {
  std::size_t end = 0;
  while (end < heading.size() && heading[end] != '(' && heading[end] != '/') {
    const std::size_t indices = matrix_files::length_of_indices(heading, end);
    if (heading[end] == '[' && indices == 0) break;
    end += std::max<std::size_t>(indices, 1);
  }
  return std::string(trimmed(heading.substr(0, end)));
}

class Matcher {
 public:
  Matcher(const LabTable& table, const odes::Equations& model, const matrix_files::Reading& reading)
      : table_(table), model_(model), reading_(reading), known_(odes::analysis::column_names(model)) {
    const auto merit = [&](const Names& headings) {
      return static_cast<std::size_t>(
          std::ranges::count_if(headings, [&](const std::string& one) { return !meaning(one).empty(); }));
    };
    // Without a merit, the first line that fills every column is the likeliest.
    const auto score = [&](const Names& headings) {
      return 2 * merit(headings) + (!headings.empty() && std::ranges::count(headings, "") == 0 ? 1 : 0);
    };
    headings_ = reading.labels.empty() ? matrix_files::column_names(reading, score)
                                       : std::ranges::max(reading.labels, {}, score);
    headings_.resize(reading.matrix.cols());
    for (const std::string& heading : headings_) names_.push_back(meaning(heading));
    if (!table.names.empty()) take_names();
    for (const auto& [name, heading] : table.headings) {
      if (name != "t" && std::ranges::count(known_, name) == 0) refuse_name(name);
      const std::size_t meant = place_of(heading, table.names_option);
      for (std::size_t j = 0; j < names_.size(); ++j) {
        if (names_[j] == name && !is_renamed(j)) names_[j].clear();
      }
      names_[meant] = name;
    }
  }

  odes::FitRequest request() {
    std::vector<bool> is_used(names_.size());
    for (const auto& [name, text] : table_.sigmas) {
      if (!amount(text)) names_[place_of(text, table_.sigmas_option)].clear();
      if (!amount(text)) is_used[place_of(text, table_.sigmas_option)] = true;
    }
    odes::FitRequest result{.t = values(time_place(is_used))};
    Names unused;
    for (std::size_t j = 0; j < names_.size(); ++j) {
      const std::vector<double> all = values(j);
      if (names_[j] == "t" || std::ranges::all_of(all, [](double x) { return std::isnan(x); })) continue;
      if (!names_[j].empty()) result.columns.push_back(column(j));
      if (names_[j].empty() && !is_used[j]) unused.push_back(label(j));
    }
    if (result.columns.empty()) {
      refuse(
          "no column of numbers is named for one of the model's {}; name them with {} t,{}, or {} {}=HEADING",
          abridged(known_), table_.names_option, known_[0], table_.names_option, known_[0]);
    }
    for (const auto& [name, text] : table_.sigmas) {
      if (std::ranges::count(result.columns, name, &odes::FitRequest::Column::name) == 0)
        refuse("{} names {}, which is not among the columns that are fitted", table_.sigmas_option, name);
    }
    if (!unused.empty() && table_.names.empty())
      print_note(in_one_line(
          fmt::format("left out {}, for which the model has no variable or output", abridged(unused))));
    return result;
  }

 private:
  [[nodiscard]] std::string label(std::size_t j) const {
    return headings_[j].empty() ? fmt::format("column {}", j + 1) : matrix_files::excerpt(headings_[j]);
  }

  [[noreturn]] void refuse_name(const std::string& name) const {
    refuse("{}: the model has no {}, only t, {}", table_.names_option, name, abridged(known_));
  }

  [[nodiscard]] bool is_renamed(std::size_t j) const {
    return std::ranges::any_of(
        table_.headings, [&](const auto& pair) { return place_of(pair.second, table_.names_option) == j; });
  }

  /// The model's name for it, or "t", or nothing. Case matters only where the model needs it to.
  [[nodiscard]] std::string meaning(const std::string& heading) const {
    std::string name = without_unit(heading);
    std::erase(name, ' ');
    if (name == "t" || std::ranges::count(known_, name) > 0) return name;
    if (lowercase(name) == "time" || lowercase(name) == "times") return "t";
    const auto is_like = [&](const std::string& known) { return lowercase(known) == lowercase(name); };
    const bool is_parameter =
        std::ranges::count(model_.compiled().system.symbols, name, &odes::equations::Model::Symbol::name) > 0;
    return !is_parameter && std::ranges::count_if(known_, is_like) == 1
               ? *std::ranges::find_if(known_, is_like)
               : "";
  }

  void take_names() {
    const Names names = table_.names.size() == names_.size()
                            ? table_.names
                            : matrix_files::names_of_numbers(table_.names, reading_);
    if (names.size() != names_.size() || (names != table_.names && reading_.text_columns.empty()))
      refuse("{} has {} names, but the table has {} columns of numbers; - leaves one out",
             table_.names_option, table_.names.size(), names_.size());
    for (std::size_t j = 0; j < names.size(); ++j) {
      const bool is_known = names[j] == "t" || std::ranges::count(known_, names[j]) > 0;
      if (!is_known && names[j] != "-" &&
          std::ranges::count(table_.sigmas, names[j], &LabTable::Pairs::value_type::second) == 0)
        refuse_name(names[j]);
      names_[j] = is_known ? names[j] : "";
      if (!is_known) headings_[j] = names[j];
    }
  }

  [[nodiscard]] std::size_t place_of(const std::string& heading, const std::string& option) const {
    auto found = std::ranges::find(headings_, heading);
    if (found == headings_.end()) found = std::ranges::find(headings_, without_unit(heading), without_unit);
    if (found == headings_.end())
      refuse("{}: the table has no column of numbers '{}', only {}", option, heading, abridged(headings_));
    return static_cast<std::size_t>(found - headings_.begin());
  }

  std::size_t time_place(const std::vector<bool>& is_used) {
    if (std::ranges::count(names_, "t") > 1)
      refuse("the table has several columns of times; choose one with {}", table_.names_option);
    const bool has_data = std::ranges::count(names_, "") < std::ssize(names_);
    if (std::ranges::count(names_, "t") == 0) {
      if (names_.empty() || !names_[0].empty() || is_used[0] || !table_.names.empty())
        refuse("the table has no column of numbers named t or time; name it with {} t=HEADING",
               table_.names_option);
      if (has_data)
        print_note(in_one_line(
            fmt::format("took {} as the time t; {} t=HEADING takes another", label(0), table_.names_option)));
      names_[0] = "t";
    }
    return static_cast<std::size_t>(std::ranges::find(names_, "t") - names_.begin());
  }

  [[nodiscard]] std::vector<double> values(std::size_t j) const {
    const double* const first = reading_.matrix.data() + j * reading_.matrix.rows();
    return {first, first + reading_.matrix.rows()};
  }

  static std::optional<double> amount(std::string_view text) {
    return matrix_files::to_number(trimmed(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0))));
  }

  [[nodiscard]] bool is_in_degrees(std::size_t j) const {
    const auto i = static_cast<std::size_t>(std::ranges::find(known_, names_[j]) - known_.begin());
    if (i >= model_.names().size() || !model_.is_angle(i)) return false;
    return std::ranges::any_of(reading_.labels, [&](const Names& line) {
      const std::string unit =
          lowercase(line[j] == headings_[j] ? line[j].substr(without_unit(line[j]).size()) : line[j]);
      return unit.size() < 12 &&
             (unit.find("deg") != std::string::npos || unit.find("°") != std::string::npos);
    });
  }

  [[nodiscard]] odes::FitRequest::Column column(std::size_t j) const {
    odes::FitRequest::Column result{names_[j], values(j)};
    for (const auto& [name, text] : table_.sigmas) {
      if (name != result.name) continue;
      const std::optional<double> sigma = amount(text);
      result.sigmas = !sigma                ? values(place_of(text, table_.sigmas_option))
                      : text.ends_with('%') ? result.values
                                            : std::vector{*sigma};
      for (double& size : result.sigmas)
        size = sigma && text.ends_with('%') ? std::abs(size) * *sigma / 100 : size;
    }
    if (!is_in_degrees(j)) return result;
    print_note(fmt::format("{} is in degrees, and is fitted in radians", result.name));
    for (std::vector<double>* const numbers : {&result.values, &result.sigmas}) {
      for (double& x : *numbers) x *= std::numbers::pi / 180;
    }
    return result;
  }

  const LabTable& table_;
  const odes::Equations& model_;
  const matrix_files::Reading& reading_;
  Names known_;
  /// Of each column of numbers: as the table has it, and what it means.
  Names headings_, names_;
};

}  // namespace

odes::FitRequest read_measurements(const LabTable& table, const odes::Equations& model) {
  matrix_files::ReadOptions options = table.options;
  options.series = options.has_names = options.has_gaps = true;
  const matrix_files::Reading reading = table.contents
                                            ? matrix_files::read_bytes(*table.contents, table.source, options)
                                            : matrix_files::read_argument(table.source, options);
  for (const std::string& note : reading.notes) print_note(note);
  return Matcher(table, model, reading).request();
}

}  // namespace homework
