#include "homework/io/reading/bytes.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <utility>

#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/symmetric.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>
#include <unicode/ucnv.h>

#include "homework/errors.hpp"
#include "homework/io/reading/inputs.hpp"

namespace homework::matrix_files {
namespace {

namespace io = boost::iostreams;

constexpr std::streamsize buffer_bytes = 1 << 14;
constexpr std::streamsize head_bytes = 4;

struct Device : io::source {
  ByteSource source;

  std::streamsize read(char* buffer, std::streamsize size) const {
    const std::size_t count = source(buffer, static_cast<std::size_t>(size));
    return count == 0 ? -1 : static_cast<std::streamsize>(count);
  }
};

/// ICU's conversion to UTF-8, as a filter.
class Decoder {
 public:
  using char_type = char;

  explicit Decoder(const char* encoding)
      : from_(ucnv_open(encoding, &error_)), to_(ucnv_open("UTF-8", &error_)) {
    ucnv_setToUCallBack(from_.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &error_);
  }

  bool filter(const char*& in, const char* in_end, char*& out, char* out_end, bool last) {
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &out, out_end, &in, in_end, pivot_.data(), &pivot_read_,
                   &pivot_written_, pivot_.data() + pivot_.size(), 0, static_cast<UBool>(last), &error_);
    if (error_ > U_ZERO_ERROR && error_ != U_BUFFER_OVERFLOW_ERROR) throw std::ios_base::failure("encoding");
    return std::exchange(error_, U_ZERO_ERROR) == U_BUFFER_OVERFLOW_ERROR || !last;
  }
  void close() {}

 private:
  UErrorCode error_ = U_ZERO_ERROR;
  icu::LocalUConverterPointer from_, to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_written_ = pivot_.data();
};

std::string peek(std::streambuf& stream) {
  std::string head(head_bytes, '\0');
  head.resize(static_cast<std::size_t>(stream.sgetn(head.data(), head_bytes)));
  for (std::size_t k = 0; k < head.size(); ++k) stream.sungetc();
  return head;
}

/// Null for UTF-8 and the 8-bit encodings, in which numbers are all written alike.
const char* wide_encoding(const std::string& head) {
  UErrorCode error = U_ZERO_ERROR;
  const char* const marked =
      ucnv_detectUnicodeSignature(head.data(), static_cast<int>(head.size()), nullptr, &error);
  if (marked != nullptr) return std::string_view(marked) == "UTF-8" ? nullptr : marked;
  // Without a mark, UTF-16 shows in the zero half of each ASCII character.
  if (head.size() < head_bytes || (head[0] == 0) == (head[1] == 0)) return nullptr;
  return head[0] == 0 ? "UTF-16BE" : "UTF-16LE";
}

/// Each layer reads from the one before, whose first bytes decide what it has to do.
struct Layers {
  explicit Layers(ByteSource raw) {
    bytes.push(Device{{}, std::move(raw)}, buffer_bytes, head_bytes);
    if (peek(bytes).starts_with("\x1F\x8B")) unzipped.push(io::gzip_decompressor(), buffer_bytes, head_bytes);
    unzipped.push(bytes, buffer_bytes, head_bytes);
    if (const char* const encoding = wide_encoding(peek(unzipped))) {
      text.push(io::symmetric_filter<Decoder>(buffer_bytes, encoding));
    }
    text.push(unzipped, buffer_bytes);
  }

  io::filtering_istreambuf bytes, unzipped, text;
};

}  // namespace

ByteSource file_source(const std::string& path, std::string_view hint) {
  std::FILE* const opened = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (opened == nullptr) refuse("cannot open '{}': {}{}", path, std::strerror(errno), hint);
  remember_input(path == "-" ? "/dev/stdin" : path);
  const std::shared_ptr<std::FILE> file(opened,
                                        [](std::FILE* own) { return own == stdin ? 0 : std::fclose(own); });
  return [file, name = name_of_file(path)](char* buffer, std::size_t size) -> std::size_t {
    if (std::feof(file.get()) != 0) return 0;  // a terminal would wait for a second end of file
    const std::size_t count = std::fread(buffer, 1, size, file.get());
    if (std::ferror(file.get()) != 0) refuse("cannot read {}: {}", name, std::strerror(errno));
    return count;
  };
}

ByteSource text_source(ByteSource raw, const std::string& name) {
  return [raw = std::move(raw), layers = std::shared_ptr<Layers>(), name](char* buffer,
                                                                          std::size_t size) mutable {
    try {
      if (!layers) layers = std::make_shared<Layers>(raw);
      return static_cast<std::size_t>(layers->text.sgetn(buffer, static_cast<std::streamsize>(size)));
    } catch (const std::ios_base::failure&) {
      refuse("{} is damaged or cut short, or it is {}", name, not_text);
    }
  };
}

std::string file_text(const std::string& path, std::size_t most_bytes, std::string_view hint) {
  const ByteSource source = text_source(file_source(path, hint), name_of_file(path));
  std::string text;
  std::array<char, buffer_bytes> buffer{};
  for (std::size_t count = 1; count > 0 && text.size() <= most_bytes;) {
    count = source(buffer.data(), buffer.size());
    text.append(buffer.data(), count);
  }
  return text;
}

}  // namespace homework::matrix_files
