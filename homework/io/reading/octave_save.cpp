// Each variable is "# name:", "# type:", a few more "# key: value" lines that depend on the type, and data.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "homework/io/reading/formats.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::matrix_files {
namespace {

using Builder = std::function<Matrix()>;

/// The value in a line "# key: value".
std::optional<std::string_view> field(std::string_view line, std::string_view key) {
  line = trimmed(line);
  if (!line.starts_with('#') && !line.starts_with('%')) return std::nullopt;
  line = trimmed(line.substr(1));
  if (!line.starts_with(key) || !line.substr(key.size()).starts_with(':')) return std::nullopt;
  return trimmed(line.substr(key.size() + 1));
}

class OctaveSave {
 public:
  explicit OctaveSave(Text& text) : text_(text) {}

  Reading read() {
    Variables variables(text_);
    bool skipping = false;
    bool has_members = false;
    std::size_t members_left = 0;  // a struct's fields and a closure's variables are written as variables too
    while (text_.next_line(line_)) {
      const std::optional<std::string_view> announced = field(line_.text, "name");
      if (!announced) {
        if (!skipping && !is_remark(line_.text))
          text_.fail(line_.start, "more entries than the header declares");
        if (field(line_.text, "length") && std::exchange(has_members, false))
          members_left += count_in(value_of("length"));
        continue;
      }
      const std::string name(*announced);
      const Position where = line_.start;
      const std::string type = read_type();
      has_members = type.ends_with("struct") || type.ends_with("function handle") || type.ends_with("class");
      if (name == "<cell-element>") continue;
      if (members_left > 0) {
        --members_left;
        continue;
      }
      const Builder build = read_value(type);
      skipping = !build;
      if (build) {
        variables.define(name, where, build);
      } else {
        variables.spoil(name, where,
                        fmt::format("{} has the type {}, not that of a real two-dimensional matrix",
                                    excerpt(name), excerpt(type)));
      }
    }
    return variables.chosen();
  }

 private:
  void advance() {
    while (text_.next_line(line_) && trimmed(line_.text).empty()) continue;
  }

  std::string_view value_of(std::string_view key) const {
    const std::optional<std::string_view> value = field(line_.text, key);
    if (!value) text_.fail(line_.start, "expected '# {}:' in Octave's text format", key);
    return *value;
  }

  std::size_t count_in(std::string_view word) const {
    const std::optional<std::size_t> count = to_count(word);
    if (!count) text_.fail(line_.at(word), "{} is no count within the limit", excerpt(word));
    return *count;
  }

  std::string read_type() {
    advance();
    // The result of sort or find wraps its vector in a variable of its own.
    if (value_of("type").ends_with("lazy_index")) {
      advance();
      advance();
    }
    return std::string(value_of("type"));
  }

  /// From the current line and the next.
  void read_shape() {
    rows_ = count_in(value_of("rows"));
    advance();
    cols_ = count_in(value_of("columns"));
    text_.check_size(line_.start, rows_, cols_);
  }

  /// Empty for a type that is no real matrix.
  Builder read_value(std::string_view type) {
    if (type.starts_with("global ")) type.remove_prefix(7);
    if (type.find("complex") != std::string_view::npos || type.find("struct") != std::string_view::npos)
      return {};
    if (type.ends_with("scalar") || type == "bool")
      return [x = read_numbers(text_, 1)[0]] { return Matrix{{x}}; };
    if (type == "range" || type == "double_range") return read_range();
    if (!type.ends_with("matrix")) return {};
    advance();
    if (type == "permutation matrix") return read_permutation();
    if (type.starts_with("sparse")) {
      const std::size_t count = count_in(value_of("nnz"));
      advance();
      read_shape();
      return sparse(read_entries(text_, rows_, cols_, count, false));
    }
    if (field(line_.text, "ndims")) return read_by_columns();
    read_shape();
    if (type.ends_with("diagonal matrix")) return read_diagonal();
    return [rows = Rows{read_numbers(text_, rows_ * cols_), rows_, cols_}] { return rows.matrix(); };
  }

  Builder sparse(std::vector<Entry> entries) const {
    return [rows = rows_, cols = cols_, entries = std::move(entries)] { return dense(rows, cols, entries); };
  }

  Builder read_diagonal() {
    std::vector<Entry> entries;
    const std::vector<double> values = read_numbers(text_, std::min(rows_, cols_));
    for (std::uint32_t k = 0; k < values.size(); ++k) entries.push_back({k, k, values[k]});
    return sparse(std::move(entries));
  }

  /// Integer and logical arrays: a line of dimensions, then the entries column by column.
  Builder read_by_columns() {
    advance();
    const std::vector<std::string_view> sizes = words_of(line_.text);
    if (sizes.size() != 2) return {};
    rows_ = count_in(sizes[0]);
    cols_ = count_in(sizes[1]);
    text_.check_size(line_.start, rows_, cols_);
    return [columns = Rows{read_numbers(text_, rows_ * cols_), cols_, rows_}] {
      return transposed(columns.matrix());
    };
  }

  Builder read_permutation() {
    rows_ = cols_ = count_in(value_of("size"));
    text_.check_size(line_.start, rows_, cols_);
    advance();
    const bool by_columns = value_of("orient") == "c";
    std::vector<Entry> entries;
    for (std::uint32_t k = 0; k < rows_; ++k) {
      advance();
      const std::size_t index = count_in(trimmed(line_.text));
      if (index < 1 || index > rows_) text_.fail(line_.start, "the index is outside the permutation");
      const auto other = static_cast<std::uint32_t>(index - 1);
      entries.push_back(by_columns ? Entry{other, k, 1} : Entry{k, other, 1});
    }
    return sparse(std::move(entries));
  }

  Builder read_range() {
    const std::vector<double> range = read_numbers(text_, 3);
    const double base = range[0];
    const double limit = range[1];
    const double step = range[2];
    // The limit belongs to the range if only rounding keeps the last step from it.
    const double rounding =
        3 * std::numeric_limits<double>::epsilon() * std::max(std::abs(base), std::abs(limit));
    const double steps = (limit - base) / step + std::min(rounding / std::abs(step), 0.5);
    if (!std::isfinite(steps)) return {};
    const auto count = static_cast<std::size_t>(std::clamp(std::floor(steps) + 1, 0.0, 1e18));
    text_.check_size(line_.start, 1, count);
    return [=] {
      Matrix row(1, count);
      for (std::size_t k = 0; k < count; ++k) {
        const double x = base + static_cast<double>(k) * step;
        row(0, k) = step > 0 ? std::min(x, limit) : std::max(x, limit);
      }
      return row;
    };
  }

  Text& text_;
  Line line_;
  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
};

}  // namespace

bool announces_octave_save(std::string_view line) {
  const std::string_view type = field(line, "type").value_or("");
  return line.starts_with("# Created by Octave") || type.ends_with("matrix") || type.ends_with("scalar") ||
         type.ends_with("range");
}

Reading read_octave_save(Text& text) { return OctaveSave(text).read(); }

}  // namespace homework::matrix_files
