#include "homework/io/reading/text.hpp"

#include <algorithm>
#include <utility>

#include "homework/errors.hpp"
#include "homework/io/reading/bytes.hpp"
#include "homework/io/reading/records.hpp"
#include "homework/io/reading/tokens.hpp"
#include "homework/io/reading/unicode.hpp"

namespace homework::matrix_files {
namespace {

constexpr std::size_t chunk_bytes = 1 << 16;
constexpr std::size_t sample_bytes = 1 << 20;
constexpr std::size_t sample_lines = 20'000;
constexpr std::size_t widest_series = 1000;

bool is_control(unsigned char c) { return c < ' ' && c != '\t'; }

}  // namespace

Text::Text(ByteSource source, std::string name, const ReadOptions& options)
    : source_(text_source(std::move(source), name)),
      name_(std::move(name)),
      options_(options),
      longest_line_(chunk_bytes + bytes_per_column * options.max_size) {
  allowance_ = spare_bytes + 2 * longest_line_;
  std::size_t bytes = 0;
  for (Line line; bytes < sample_bytes && ahead_.size() < sample_lines && read(line);) {
    bytes += line.text.size();
    ahead_.push_back(line);
  }
}

bool Text::fill() {
  if (bytes_read_ > allowance_)
    fail(next_, "the text goes on past the limit of {} MB without numbers", spare_bytes >> 20);
  buffer_.resize(chunk_bytes);
  buffer_.resize(source_(buffer_.data(), chunk_bytes));
  bytes_read_ += buffer_.size();
  taken_ = 0;
  return !buffer_.empty();
}

bool Text::read(Line& line) {
  line.text.clear();
  line.start = next_;
  line.cut = false;
  bool ended = false;
  bool plain = true;
  while (!ended && !line.cut && (taken_ < buffer_.size() || fill())) {
    if (std::exchange(after_return_, false) && buffer_[taken_] == '\n') ++taken_;
    const bool overlong = line.text.size() > longest_line_;
    std::size_t stop = taken_;
    for (; stop < buffer_.size() && !line.cut; ++stop) {
      const char c = buffer_[stop];
      if (c == '\n' || c == '\r') break;
      plain &= static_cast<unsigned char>(c) < 0x80 && !is_control(c);
      line.cut = overlong && (is_blank(c) || c == ',' || c == ';');
    }
    line.text.append(buffer_, taken_, stop - taken_);
    ended = !line.cut && stop < buffer_.size();
    after_return_ = ended && buffer_[stop] == '\r';
    taken_ = ended ? stop + 1 : stop;
    line.cut |= !ended && line.text.size() > longest_line_ + 3 * chunk_bytes;
  }
  if (!plain) {
    if (!options_.verbatim) make_plain(line.text);
    if (options_.verbatim ? line.text.find('\0') != std::string::npos
                          : std::ranges::any_of(line.text, is_control))
      fail(not_text);
    if (line.start.line == 1 && line.text.starts_with("\uFEFF")) line.text.erase(0, 3);
  }
  if (line.cut && line.text.find_first_of(" \t,;") == std::string::npos)
    fail(line.start, "a single word is longer than the limit of {} bytes", longest_line_);
  next_ = ended ? Position{next_.line + 1, 1} : line.end();
  return ended || !line.text.empty();
}

bool Text::next_piece(Line& line) {
  if (ahead_.empty()) return read(line);
  line = std::move(ahead_.front());
  ahead_.pop_front();
  return true;
}

bool Text::next_line(Line& line) {
  if (!next_piece(line)) return false;
  if (line.cut)
    fail(line.start, "the line is too long for the limit of {} columns{}", options_.max_size, size_advice());
  return true;
}

bool Text::next_content(Line& line) {
  while (next_line(line)) {
    if (!is_remark(line.text)) return true;
  }
  return false;
}

bool Text::next_record(Line& record, char delimiter) {
  constexpr std::size_t most_further_lines = 101;
  const auto further_line = [&](std::string& text) {
    Line line;
    const bool found = next_line(line) && line.start.line <= record.start.line + most_further_lines;
    text = std::move(line.text);
    return found;
  };
  if (!next_line(record)) return false;
  if (!complete_record(record.text, delimiter, further_line)) fail(record.start, "a quote is never closed");
  return true;
}

double Text::number(const Line& line, std::string_view token) {
  const std::optional<double> value = to_number(token);
  if (!value) fail(line.at(token), why_not_a_number(token));
  found_numbers(1);
  return *value;
}

std::string Text::size_advice() const { return advice("; {} raises it", options_.words.max_size); }

void Text::check_size(Position where, std::size_t rows, std::size_t cols) const {
  if (options_.series && std::min(rows, cols) > widest_series)
    fail(where, "too large: {} x {} is past the limit of {} variables", rows, cols, widest_series);
  if (std::max(rows, cols) <= options_.max_size) return;
  fail(where, "too large: {} {} exceed the limit of {} for a dense matrix{}", std::max(rows, cols),
       rows >= cols ? "rows" : "columns", options_.max_size, size_advice());
}

void Text::fail(Position where, std::string_view cause) const {
  refuse("{}, line {}, column {}: {}", name_, where.line, where.column, cause);
}

void Text::fail(std::string_view cause) const { refuse("{}: {}", name_, cause); }

void Text::note(std::string_view remark) {
  std::string whole = fmt::format("{}: {}", name_, remark);
  if (std::find(notes_.begin(), notes_.end(), whole) == notes_.end()) notes_.push_back(std::move(whole));
}

}  // namespace homework::matrix_files
