#include "homework/reading/bytes.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <utility>

#include <boost/iostreams/filter/gzip.hpp>
#include <fmt/core.h>
#include <iconv.h>

#include "homework/errors.hpp"

namespace homework::matrix_files {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t chunk_bytes = 1 << 14;

struct BinaryFormat {
  std::string_view signature;
  std::string_view name;
  std::string_view advice;
};

constexpr std::string_view from_octave = "save it with save('A.txt', 'A', '-ascii', '-double')";
constexpr std::string_view from_numpy = "save it with numpy.savetxt('A.txt', A)";
constexpr std::string_view from_r = "save it with write.csv(A, 'A.csv')";
constexpr std::string_view as_csv = "export the matrix as CSV";
constexpr std::string_view unpack = "unpack it first; only a single gzip layer is read directly";

constexpr std::array<BinaryFormat, 20> binary_formats{{
    {"\x93NUMPY", "a NumPy .npy file", from_numpy},
    {"\x80\x04\x95", "a Python pickle", from_numpy},
    {"\x80\x05\x95", "a Python pickle", from_numpy},
    {"MATLAB 5.0 MAT", "a MATLAB .mat file", from_octave},
    {"MATLAB 7.3 MAT", "a MATLAB .mat file", from_octave},
    {"Octave-1-", "an Octave binary file", from_octave},
    {"\x89HDF", "an HDF5 file", as_csv},
    {"RDX", "an R .RData file", from_r},
    {"X\n\0\0"sv, "an R .rds file", from_r},
    {"PK\x03\x04", "a zip archive, such as Excel .xlsx, .ods or NumPy .npz",
     "save the sheet as CSV, or use numpy.savetxt"},
    {"\xD0\xCF\x11\xE0", "an Excel .xls or other Office file", as_csv},
    {"PAR1", "a Parquet file", as_csv},
    {"ARROW1", "an Arrow or Feather file", as_csv},
    {"%PDF-", "a PDF document", as_csv},
    {"{\\rtf", "an RTF document", "save it as plain text"},
    {"\x89PNG", "a PNG image", as_csv},
    {"BZh", "a bzip2 archive", unpack},
    {"\xFD\x37zXZ", "an xz archive", unpack},
    {"\x28\xB5\x2F\xFD", "a Zstandard archive", unpack},
    {"\x1F\x8B", "a gzip archive inside another", unpack},
}};

void refuse_binary(std::string_view head, const std::string& name) {
  for (const BinaryFormat& format : binary_formats) {
    if (head.starts_with(format.signature)) {
      throw UsageError(
          fmt::format("{} is {}, which is not plain text; {}", name, format.name, format.advice));
    }
  }
  constexpr std::size_t tar_signature_at = 257;
  if (head.size() > tar_signature_at && head.substr(tar_signature_at).starts_with("ustar")) {
    throw UsageError(fmt::format("{} is a tar archive; {}", name, unpack));
  }
}

/// Enough bytes to tell a format by, taken out of the source.
std::string take_head(const ByteSource& source) {
  std::string head(512, '\0');
  std::size_t size = 0;
  while (size < head.size()) {
    const std::size_t count = source(head.data() + size, head.size() - size);
    if (count == 0) break;
    size += count;
  }
  head.resize(size);
  return head;
}

ByteSource prepended(std::string head, ByteSource rest) {
  return [head = std::move(head), rest = std::move(rest)](char* buffer, std::size_t size) mutable {
    if (head.empty()) return rest(buffer, size);
    const std::size_t count = head.copy(buffer, size);
    head.erase(0, count);
    return count;
  };
}

/// A ByteSource as Boost.Iostreams wants it.
struct Device {
  using char_type = char;
  using category = boost::iostreams::source_tag;
  ByteSource source;

  std::streamsize read(char* buffer, std::streamsize size) const {
    const std::size_t count = source(buffer, static_cast<std::size_t>(size));
    return count == 0 ? -1 : static_cast<std::streamsize>(count);
  }
};

ByteSource unzipped(ByteSource zipped, const std::string& name) {
  return [device = Device{std::move(zipped)}, filter = boost::iostreams::gzip_decompressor(), name](
             char* buffer, std::size_t size) mutable -> std::size_t {
    try {
      return static_cast<std::size_t>(
          std::max<std::streamsize>(0, filter.read(device, buffer, static_cast<std::streamsize>(size))));
    } catch (const std::ios_base::failure&) {
      throw UsageError(fmt::format("{} is a gzip file that is damaged or cut short", name));
    }
  };
}

ByteSource in_utf8(ByteSource source, const char* encoding, const std::string& name) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw EnvironmentError(fmt::format("this system cannot decode {}; save {} as UTF-8", encoding, name));
  }
  return [source = std::move(source), converter = std::shared_ptr<void>(opened, iconv_close), encoding, name,
          pending = std::string()](char* buffer, std::size_t size) mutable -> std::size_t {
    for (std::size_t room = size;;) {
      char* in = pending.data();
      std::size_t left = pending.size();
      errno = 0;
      iconv(converter.get(), &in, &left, &buffer, &room);
      const bool invalid = errno == EILSEQ;
      pending.erase(0, pending.size() - left);
      if (room < size) return size - room;
      pending.resize(left + chunk_bytes);
      pending.resize(left + source(pending.data() + left, chunk_bytes));
      if (pending.empty()) return 0;
      if (invalid || pending.size() == left) {
        throw UsageError(fmt::format("{} is binary, or {} that is damaged or cut short", name, encoding));
      }
    }
  };
}

struct Encoding {
  std::string_view mark;
  const char* name;  // null for UTF-8
};

Encoding encoding_of(std::string_view head) {
  constexpr std::array<Encoding, 5> marked{{{"\xEF\xBB\xBF", nullptr},
                                            {"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                            {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                            {"\xFF\xFE", "UTF-16LE"},
                                            {"\xFE\xFF", "UTF-16BE"}}};
  for (const Encoding& encoding : marked) {
    if (head.starts_with(encoding.mark)) return encoding;
  }
  // Without a mark, UTF-16 shows in the zero half of each ASCII character.
  if (head.size() >= 4 && head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0)
    return {"", "UTF-16LE"};
  if (head.size() >= 4 && head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0)
    return {"", "UTF-16BE"};
  return {"", nullptr};
}

}  // namespace

ByteSource memory_source(std::string_view bytes) {
  return [bytes](char* buffer, std::size_t size) mutable {
    const std::size_t count = bytes.copy(buffer, size);
    bytes.remove_prefix(count);
    return count;
  };
}

ByteSource text_source(ByteSource raw, const std::string& name) {
  std::string head = take_head(raw);
  if (head.starts_with("\x1F\x8B")) {
    raw = unzipped(prepended(head, std::move(raw)), name);
    head = take_head(raw);
  }
  refuse_binary(head, name);
  const Encoding encoding = encoding_of(head);
  raw = prepended(head.substr(encoding.mark.size()), std::move(raw));
  return encoding.name == nullptr ? raw : in_utf8(std::move(raw), encoding.name, name);
}

}  // namespace homework::matrix_files
