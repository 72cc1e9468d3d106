#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "homework/output/plot/figure.hpp"
#include "homework/simulation/output.hpp"

namespace homework {

/// Builds one self-contained HTML page. Its arguments are HTML: pass other text through escape().
class Page {
 public:
  using Rows = std::vector<std::vector<std::string>>;

  explicit Page(std::string title) : title_(std::move(title)) {}

  /// Sections are listed in the table of contents.
  void section(std::string_view title);
  void subsection(std::string_view title);
  void paragraph(std::string_view html);
  /// A displayed line of formulas and matrices.
  void display(const std::vector<std::string>& pieces);
  void table(const std::vector<std::string>& header, const Rows& rows);
  /// Saves the figure as `output` says, and embeds it in the page.
  void figure(const Figure& figure, const Output& output, std::string_view caption);

  [[nodiscard]] std::string html() const;

  /// A matrix in brackets, for display().
  [[nodiscard]] static std::string matrix(const Rows& rows);
  [[nodiscard]] static std::string escape(std::string_view text);
  /// A number to so many digits, with a true minus sign and a power of ten if it needs one.
  [[nodiscard]] static std::string number(double x, int digits = 3);

 private:
  std::string title_;
  std::string contents_;
  std::string body_;
  int sections_ = 0;
  int figures_ = 0;
};

}  // namespace homework
