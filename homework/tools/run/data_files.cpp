#include "homework/tools/run/data_files.hpp"

#include <algorithm>
#include <filesystem>

#include "homework/errors.hpp"
#include "homework/io/output/html.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/io/reading/bytes.hpp"
#include "homework/tools/run/data_columns.hpp"

namespace homework {
namespace {

bool is_example(const std::string& name, const std::string& text) {
  const std::string path = examples_folder + std::filesystem::path(name).stem().string() + ".ode";
  std::error_code ignored;
  return !std::filesystem::is_regular_file(name, ignored) && std::ranges::count(built_in_paths(), path) > 0 &&
         built_in_file(path) == text;
}

}  // namespace

odes::Equations::Data read_data(const std::string& name, const std::string& text) {
  odes::Equations::Data data;
  for (const auto& [file, line] : odes::Equations::data_files(text)) {
    const matrix_files::ReadOptions options = data_options(file);
    // A bare - would be standard input.
    const std::string path =
        (std::filesystem::path(name).parent_path() / (file == "-" ? "./-" : file)).string();
    const std::string hint = fmt::format("; line {} of {} names it, relative to the model", line, name);
    const matrix_files::Reading reading =
        is_example(name, text)
            ? matrix_files::read_bytes(built_in_file(examples_folder + file), file, options)
            : matrix_files::read_stream(matrix_files::file_source(path, hint), path, options);
    for (const std::string& note : reading.notes) print_note(note);
    data[file] = data_columns(reading, path, text);
  }
  return data;
}

}  // namespace homework
