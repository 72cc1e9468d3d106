#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace odes::equations {

/// Where something stands: an offset into Source::text().
using Place = std::size_t;

/// A model's text, followed by its settings, one to a line.
class Source {
 public:
  /// Drops a byte-order mark, and ends every line with '\n'.
  explicit Source(std::string_view model);

  /// Returns where its line starts.
  Place add_setting(std::string_view name, std::string_view expression);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] Place model_end() const { return model_end_; }
  /// From 1, and 0 in a setting.
  [[nodiscard]] std::size_t line(Place place) const;

  /// Throws an EquationError.
  [[noreturn]] void fail(Place place, const std::string& cause) const;

 private:
  std::string text_;
  Place model_end_ = 0;
  std::vector<Place> line_starts_{0};
};

}  // namespace odes::equations
