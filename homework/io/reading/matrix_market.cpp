// Boisvert, Pozo and Remington, The Matrix Market Exchange Formats: Initial Design.
#include <algorithm>
#include <initializer_list>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/io/reading/formats.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::matrix_files {
namespace {

struct Header {
  bool coordinate = false;
  bool pattern = false;
  /// A(j, i) = mirror * A(i, j), or 0 if both triangles are stored.
  int mirror = 0;
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::size_t entries = 0;
};

Header read_banner(Text& text) {
  Line line;
  while (text.next_line(line) && !announces_matrix_market(trimmed(line.text))) continue;
  std::vector<std::string_view> words = words_of(line.text);
  if (words.size() > 5) words.erase(words.begin(), words.end() - 5);  // the first word has come apart
  if (words.size() != 5) text.fail(line.start, "expected '%%MatrixMarket matrix FORMAT FIELD SYMMETRY'");
  const auto choice = [&](std::size_t k, std::initializer_list<std::string_view> allowed) {
    std::string word = lowercase(words[k]);
    if (word == "complex") text.fail(line.at(words[k]), "the matrix is complex, and only real ones are read");
    if (std::find(allowed.begin(), allowed.end(), word) == allowed.end())
      text.fail(line.at(words[k]), "expected {}, not {}", fmt::join(allowed, " or "), excerpt(word));
    return word;
  };
  choice(1, {"matrix"});
  Header header;
  header.coordinate = choice(2, {"coordinate", "array"}) == "coordinate";
  header.pattern = choice(3, {"real", "double", "integer", "unsigned-integer", "pattern"}) == "pattern";
  const std::string symmetry = choice(4, {"general", "symmetric", "skew-symmetric", "hermitian"});
  if (symmetry != "general") header.mirror = symmetry == "skew-symmetric" ? -1 : 1;
  if (header.pattern && !header.coordinate) text.fail(line.start, "a pattern needs the coordinate format");
  return header;
}

void read_sizes(Text& text, Header& header) {
  Line line;
  text.next_content(line);
  const std::string_view expected =
      header.coordinate ? "expected the sizes 'rows columns entries'" : "expected the sizes 'rows columns'";
  std::vector<std::size_t> sizes;
  for (const std::string_view word : words_of(line.text)) {
    const std::optional<std::size_t> size = to_count(word);
    if (!size) text.fail(line.at(word), "{}; {} is no count within the limit", expected, excerpt(word));
    sizes.push_back(*size);
  }
  if (sizes.size() != (header.coordinate ? 3U : 2U)) text.fail(line.start, expected);
  header.rows = sizes[0];
  header.cols = sizes[1];
  header.entries = sizes.back();
  text.check_size(line.start, header.rows, header.cols);
  if (header.mirror != 0 && header.rows != header.cols)
    text.fail(line.start, "a symmetric matrix must be square");
}

/// Column by column; with a symmetry, only the lower triangle, and no diagonal if it is skew.
Matrix read_array(Text& text, const Header& header) {
  const std::size_t n = header.rows;
  const std::size_t below = header.mirror < 0 ? 1 : 0;
  const std::vector<double> values =
      read_numbers(text, header.mirror == 0 ? n * header.cols : n * (n + 1) / 2 - below * n);
  Matrix A(n, header.cols);
  auto value = values.begin();
  for (std::size_t j = 0; j < header.cols; ++j) {
    for (std::size_t i = header.mirror == 0 ? 0 : j + below; i < n; ++i) {
      A(i, j) = *value++;
      if (header.mirror != 0 && i != j) A(j, i) = header.mirror * A(i, j);
    }
  }
  return A;
}

Matrix read_coordinates(Text& text, const Header& header) {
  Matrix A = dense(header.rows, header.cols,
                   read_entries(text, header.rows, header.cols, header.entries, header.pattern));
  for (std::size_t j = 0; header.mirror != 0 && j < A.cols(); ++j) {
    if (header.mirror < 0 && A(j, j) != 0) {
      text.fail(
          fmt::format("the matrix is declared skew-symmetric, but entry ({0}, {0}) is not zero", j + 1));
    }
    for (std::size_t i = j + 1; i < A.rows(); ++i) {
      if (A(i, j) != 0 && A(j, i) != 0) {
        text.fail(
            fmt::format("a symmetric file stores one triangle, but both ({0}, {1}) and ({1}, {0}) are "
                        "given; declare it general",
                        i + 1, j + 1));
      }
      if (A(i, j) != 0) {
        A(j, i) = header.mirror * A(i, j);
      } else if (A(j, i) != 0) {
        A(i, j) = header.mirror * A(j, i);
      }
    }
  }
  return A;
}

}  // namespace

bool announces_matrix_market(std::string_view line) {
  const std::string lower = lowercase(line.substr(0, 200));
  const std::vector<std::string_view> words = words_of(lower);
  if (!words.empty() && (words[0] == "%%matrixmarket" || words[0] == "%matrixmarket")) return true;
  // A damaged banner must not pass for a comment, or the sizes and indices would be read as a table.
  const auto has = [&](std::string_view word) { return lower.find(word) != std::string::npos; };
  return words.size() <= 7 && (has("coordinate") || has("array")) &&
         (has("market") || (has("matrix") && (lower.ends_with(" general") || lower.ends_with("symmetric"))));
}

bool mentions_matrix_market(std::string_view line) {
  const std::string lower = lowercase(line);
  const auto has = [&](std::string_view word) { return lower.find(word) != std::string::npos; };
  return has(".mtx") || (has("matrix") && (has("market") || has("coordinate")));
}

Reading read_matrix_market(Text& text) {
  Header header = read_banner(text);
  read_sizes(text, header);
  Reading reading{header.coordinate ? read_coordinates(text, header) : read_array(text, header)};
  if (Line line; text.next_content(line)) text.fail(line.start, "more entries than the header declares");
  return reading;
}

}  // namespace homework::matrix_files
