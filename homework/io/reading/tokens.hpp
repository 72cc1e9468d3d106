// Words and numbers within a line.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace homework::matrix_files {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::string lowercase(std::string_view text);
/// The parts between blanks.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view text);
/// The variable name that `text` starts with, if any.
[[nodiscard]] std::string_view leading_name(std::string_view text);
/// In quotes and cut short, for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

/// Whether the line is blank, a comment or a Markdown fence.
[[nodiscard]] bool is_remark(std::string_view line);
/// Whether a program writes this in place of a value that it lacks, as in NA or #DIV/0!.
[[nodiscard]] bool is_missing_value(std::string_view token);
/// Whether a row with this label may sum up the others, as "Total" or "Mean:".
[[nodiscard]] bool names_a_summary(std::string_view label);

/// The whole token as a number, correctly rounded. NaN, Inf and Fortran's exponents count as numbers; a value
/// beyond the range of double does not.
[[nodiscard]] std::optional<double> to_number(std::string_view token, char decimal = '.');
[[nodiscard]] std::optional<std::size_t> to_count(std::string_view token);
/// Whether `mark` could be separating thousands, as the comma in 1,000 or 1,234.5.
[[nodiscard]] bool has_thousands(std::string_view token, char mark);
/// Why to_number refuses the token, as a sentence.
[[nodiscard]] std::string why_not_a_number(std::string_view token);

}  // namespace homework::matrix_files
