#pragma once

#include <string>
#include <string_view>

#include "homework/io/reading/read.hpp"

namespace homework::matrix_files {

/// "-" is standard input. If the file cannot be opened, `hint` ends the message of the UsageError.
/// From now on no output can replace the file.
[[nodiscard]] ByteSource file_source(const std::string& path, std::string_view hint = "");
[[nodiscard]] inline std::string name_of_file(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

inline constexpr std::string_view not_text =
    "not text: files such as .xlsx, .mat, .npy and .zip are not read. Save the numbers as CSV, with "
    "save('A.txt', 'A', '-ascii', '-double') or with numpy.savetxt";

/// The text in `raw`: unzipped if it is gzipped, and in UTF-8 if it is UTF-16 or UTF-32. A byte-order mark
/// stays, as U+FEFF. Reading throws UsageError if the bytes are damaged.
[[nodiscard]] ByteSource text_source(ByteSource raw, const std::string& name);

/// The bytes must outlive it.
[[nodiscard]] ByteSource memory_source(std::string_view bytes);

/// The text of a file or "-". It stops a little past `most_bytes`, so that the caller can name its limit.
[[nodiscard]] std::string file_text(const std::string& path, std::size_t most_bytes,
                                    std::string_view hint = "");

}  // namespace homework::matrix_files
