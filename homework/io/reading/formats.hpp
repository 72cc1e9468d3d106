// The formats. Each can say whether a line announces it, and can read a whole text.
#pragma once

#include <string_view>

#include "homework/io/reading/text.hpp"

namespace homework::matrix_files {

[[nodiscard]] bool announces_matrix_market(std::string_view line);
[[nodiscard]] Reading read_matrix_market(Text& text);

/// What Octave's `save` writes by default.
[[nodiscard]] bool announces_octave_save(std::string_view line);
[[nodiscard]] Reading read_octave_save(Text& text);

/// Brackets as in MATLAB, Python and NumPy's prints, alone or assigned in a script.
[[nodiscard]] bool announces_literal(std::string_view line);
[[nodiscard]] Reading read_literal(Text& text);

/// What the consoles of R, Octave and MATLAB show.
[[nodiscard]] bool announces_console_print(std::string_view line);
/// Whether the text is wrapped into blocks under column names, as R prints a wide data frame.
[[nodiscard]] bool has_named_blocks(const Text& text);
[[nodiscard]] Reading read_console_print(Text& text);

/// Rows of cells between blanks, commas, semicolons or tabs: whatever announces nothing else.
[[nodiscard]] Reading read_table(Text& text);

}  // namespace homework::matrix_files
