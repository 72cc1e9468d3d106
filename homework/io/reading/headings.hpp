// The names of a table's columns.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "homework/io/reading/read.hpp"

namespace homework::matrix_files {

/// Without those of the columns of text and of the rows' names, if they have any.
[[nodiscard]] std::vector<std::string> names_of_numbers(std::vector<std::string> names,
                                                        const Reading& reading);

/// From the first line above the numbers that names them all and has the most merit. Empty if none has any.
/// Quotes and units in brackets are left out.
[[nodiscard]] std::vector<std::string> column_names(
    const Reading& reading, const std::function<std::size_t(const std::vector<std::string>& names)>& merit);

}  // namespace homework::matrix_files
