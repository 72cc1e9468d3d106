#include <algorithm>

#include <odes/equations/error.hpp>
#include <odes/equations/limits.hpp>
#include <odes/equations/text/source.hpp>

namespace odes {

EquationError::EquationError(std::size_t line, std::size_t column, const std::string& cause,
                             const std::string& excerpt)
    : std::runtime_error((line == 0 ? "in a setting"
                                    : "line " + std::to_string(line) + ", column " + std::to_string(column)) +
                         ": " + cause + (excerpt.empty() ? "" : "\n" + excerpt)),
      line_(line),
      column_(column),
      cause_(cause),
      excerpt_(excerpt) {}

namespace equations {

Source::Source(std::string_view model) {
  if (model.size() > most_bytes) {
    throw EquationError(
        1, 1, "the model is longer than the limit of " + std::to_string(most_bytes >> 20) + " MiB", "");
  }
  if (model.find('\0') != std::string_view::npos) {
    throw EquationError(1, 1, "this is not UTF-8 text; save the model as plain text in UTF-8", "");
  }
  if (model.starts_with("\xEF\xBB\xBF")) model.remove_prefix(3);
  text_.reserve(model.size() + 1);
  for (std::size_t k = 0; k < model.size(); ++k) {
    if (model.substr(k, 2) == "\r\n") continue;
    text_ += model[k] == '\r' ? '\n' : model[k];
    if (text_.back() == '\n') line_starts_.push_back(text_.size());
  }
  text_ += '\n';
  model_end_ = text_.size();
}

Place Source::add_setting(std::string_view name, std::string_view expression) {
  const Place start = text_.size();
  text_.append(name).append(" = ").append(expression);
  std::replace_if(
      text_.begin() + static_cast<std::ptrdiff_t>(start), text_.end(),
      [](char c) { return c == '\n' || c == '\r'; }, ' ');
  text_ += '\n';
  return start;
}

Source::Context Source::at_index(Context outer, std::string_view index, std::int64_t value) {
  frames_.push_back({index, value, outer, false});
  return static_cast<Context>(frames_.size());
}

Source::Context Source::in_call(Context outer, std::string_view function, Place call) {
  frames_.push_back({function, static_cast<std::int64_t>(line(call)), outer, true});
  return static_cast<Context>(frames_.size());
}

void Source::forget(Context context) {
  if (context == frames_.size()) frames_.pop_back();
}

std::string Source::described(Context context) const {
  constexpr std::size_t longest_shown = 200;
  std::string text;
  for (; context != 0 && text.size() < longest_shown; context = frames_[context - 1].outer) {
    const auto& [name, value, outer, is_call] = frames_[context - 1];
    std::string part = is_call ? "in " : outer == 0 || frames_[outer - 1].is_call ? "at " : "";
    part += name;
    if (!is_call || value > 0)
      part.append(is_call ? ", called on line " : " = ").append(std::to_string(value));
    text.insert(0, part + (text.empty() ? ": " : ", "));
  }
  return text;
}

std::size_t Source::line(Place place) const {
  place = offset_of(place);
  if (place >= model_end_) return 0;
  return static_cast<std::size_t>(std::ranges::upper_bound(line_starts_, place) - line_starts_.begin());
}

void Source::fail(Place place, const std::string& cause) const {
  const std::string circumstances = described(context_of(place));
  place = offset_of(place);
  constexpr std::size_t context = 80;  // characters shown on either side
  const auto begins_character = [](char c) { return (static_cast<unsigned char>(c) & 0xC0) != 0x80; };
  const std::size_t start = place == 0 ? 0 : text_.rfind('\n', place - 1) + 1;
  const auto before = static_cast<std::size_t>(std::count_if(&text_[start], &text_[place], begins_character));
  const std::size_t hidden = before - std::min(before, context);

  std::string shown;
  std::size_t characters = 0;
  for (std::size_t k = start; k < text_.size() && text_[k] != '\n'; ++k) {
    characters += begins_character(text_[k]) ? 1 : 0;
    if (characters > before + context) break;
    if (characters > hidden) shown += static_cast<unsigned char>(text_[k]) < ' ' ? ' ' : text_[k];
  }
  throw EquationError(line(place), before + 1, circumstances + cause,
                      "  " + shown + "\n  " + std::string(before - hidden, ' ') + "^");
}

}  // namespace equations
}  // namespace odes
