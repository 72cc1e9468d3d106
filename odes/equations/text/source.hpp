#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace odes::equations {

/// Where something stands: an offset into Source::text(), and in the upper half a Source::Context.
using Place = std::uint64_t;

/// A model's text, followed by its settings, one to a line.
class Source {
 public:
  /// The indices and calls by which expansion reached a place. 0 is none.
  using Context = std::uint32_t;

  [[nodiscard]] static Place within(Place place, Context context) {
    return offset_of(place) | Place{context} << 32;
  }
  [[nodiscard]] static std::size_t offset_of(Place place) { return static_cast<std::uint32_t>(place); }
  [[nodiscard]] static Context context_of(Place place) { return static_cast<Context>(place >> 32); }

  /// Drops a byte-order mark, and ends every line with '\n'.
  explicit Source(std::string_view model);

  /// Returns where its line starts.
  Place add_setting(std::string_view name, std::string_view expression);

  Context at_index(Context outer, std::string_view index, std::int64_t value);
  Context in_call(Context outer, std::string_view function, Place call);
  /// Saves its memory, if it is the newest. No place may have it.
  void forget(Context context);
  /// A copy that lasts as long as the source.
  std::string_view keep(std::string text) { return *kept_.insert(std::move(text)).first; }

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] Place model_end() const { return model_end_; }
  /// From 1, and 0 in a setting.
  [[nodiscard]] std::size_t line(Place place) const;

  /// Throws an EquationError, whose cause begins with the place's context.
  [[noreturn]] void fail(Place place, const std::string& cause) const;

 private:
  struct Frame {
    std::string_view name;
    /// Of an index; or the line of a call.
    std::int64_t value;
    Context outer;
    bool is_call;
  };

  [[nodiscard]] std::string described(Context context) const;

  std::vector<Frame> frames_;
  std::unordered_set<std::string> kept_;
  std::string text_;
  Place model_end_ = 0;
  std::vector<Place> line_starts_{0};
};

}  // namespace odes::equations
