// Any bytes give a matrix within the limit or a UsageError. The first byte chooses the options.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "homework/errors.hpp"
#include "homework/io/reading/read.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const auto bit = [&](int k) { return ((data[0] >> k) & 1) != 0; };
  homework::matrix_files::ReadOptions options{.max_size = 40, .usual_names = {"A"}};
  if (bit(0)) options.length = 4;
  if (bit(1)) options.decimal = bit(7) ? ',' : '.';
  if (bit(2)) options.header = bit(7);
  if (bit(3)) options.row_names = bit(6);
  if (bit(4)) options.delimiter = bit(6) ? ';' : ' ';
  if (bit(5)) options.companion_decimal = ',';
  try {
    const std::string_view bytes(reinterpret_cast<const char*>(data) + 1, size - 1);
    const auto reading = homework::matrix_files::read_bytes(bytes, "input", options);
    if (reading.matrix.rows() > options.max_size || reading.matrix.cols() > options.max_size) std::abort();
  } catch (const homework::UsageError&) {
    return 0;
  }
  return 0;
}
