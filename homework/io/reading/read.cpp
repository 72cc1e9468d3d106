#include "homework/io/reading/read.hpp"

#include <utility>

#include <fmt/format.h>
#include <unistd.h>

#include <odes/simulation/number.hpp>

#include "homework/io/reading/bytes.hpp"
#include "homework/io/reading/formats.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::matrix_files {
namespace {

using Parser = Reading (*)(Text&);

/// The format is the one announced before the first line that starts with a number.
Parser parser_for(const Text& text) {
  Parser parser = read_table;
  for (const Line& whole : text.sample()) {
    const std::string_view line = trimmed(whole.text);
    if (announces_matrix_market(line)) return read_matrix_market;
    if (announces_octave_save(line)) return read_octave_save;
    if (is_remark(line)) continue;
    // "A =" begins a print unless a bracket follows.
    if (announces_console_print(line)) {
      parser = read_console_print;
    } else if (announces_literal(line)) {
      return read_literal;
    }
    if (to_number(line.substr(0, line.find_first_of(" \t,;")))) break;
  }
  return has_named_blocks(text) ? read_console_print : parser;
}

bool exists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

}  // namespace

Reading read_stream(ByteSource source, const std::string& name, const ReadOptions& options) {
  Text text(std::move(source), name, options);
  const Parser parser = parser_for(text);
  if (!options.variable.empty() && (parser == read_table || parser == read_matrix_market))
    text.fail(fmt::format("the file has no named variables, so none is called {}", options.variable));
  Reading reading = parser(text);
  reading.notes = text.notes();
  return reading;
}

ByteSource memory_source(std::string_view bytes) {
  return [bytes](char* buffer, std::size_t size) mutable {
    const std::size_t count = bytes.copy(buffer, size);
    bytes.remove_prefix(count);
    return count;
  };
}

Reading read_bytes(std::string_view bytes, const std::string& name, const ReadOptions& options) {
  return read_stream(memory_source(bytes), name, options);
}

Reading read_argument(const std::string& argument, ReadOptions options) {
  if (argument == "-") return read_stream(file_source(argument), name_of_file(argument), options);
  std::string path = argument;
  if (!exists(path)) {
    const std::string name = "argument " + options.argument;
    const std::string_view start = trimmed(argument);
    const std::size_t colon = argument.rfind(':');
    if (colon != std::string::npos && exists(argument.substr(0, colon))) {
      path = argument.substr(0, colon);
      options.variable = argument.substr(colon + 1);
    } else if (start.starts_with('[') || announces_literal(start) || start.find('\n') != std::string::npos) {
      return read_bytes(argument, name, options);
    } else if (const std::string_view first = start.substr(0, start.find_first_of(" ,;"));
               to_number(first) || odes::simulation::Number::parse(first)) {
      return read_bytes(fmt::format("[{}]", argument), name, options);
    }
  }
  const std::string hint =
      fmt::format("; {} is a file, - or a literal such as \"[1 2; 3 4]\"", options.argument);
  return read_stream(file_source(path, hint), path, options);
}

}  // namespace homework::matrix_files
