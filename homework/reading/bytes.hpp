#pragma once

#include <string>
#include <string_view>

#include "homework/reading/read.hpp"

namespace homework::matrix_files {

/// The bytes must outlive the source.
[[nodiscard]] ByteSource memory_source(std::string_view bytes);

/// The text in `raw`: unzipped if it is gzipped, in UTF-8 if it is UTF-16 or UTF-32, and without a byte-order
/// mark. Throws UsageError for a known binary format, with a hint on how to export text.
[[nodiscard]] ByteSource text_source(ByteSource raw, const std::string& name);

}  // namespace homework::matrix_files
