#include "homework/tools/run/data_files.hpp"

#include <algorithm>
#include <filesystem>

#include <boost/algorithm/string/replace.hpp>

#include "homework/errors.hpp"
#include "homework/io/output/html.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/io/reading/bytes.hpp"
#include "homework/io/reading/headings.hpp"

namespace homework {
namespace {

constexpr std::size_t most_data_rows = 2'000'000;

bool is_example(const std::string& name, const std::string& text) {
  const std::string path = examples_folder + std::filesystem::path(name).stem().string() + ".ode";
  std::error_code ignored;
  return !std::filesystem::is_regular_file(name, ignored) && std::ranges::count(built_in_paths(), path) > 0 &&
         built_in_file(path) == text;
}

std::vector<odes::Equations::DataColumn> data_columns(const matrix_files::Reading& reading,
                                                      const std::string& path, const std::string& model) {
  // Above the numbers there may also be a title, or a row of units.
  const auto merit = [&](const std::vector<std::string>& names) {
    std::size_t letters = names.empty() ? 0 : 1;
    for (const std::string& name : names) {
      if (model.find(boost::replace_all_copy(name, " ", "_")) != std::string::npos) letters += name.size();
    }
    return letters;
  };
  const std::vector<std::string> names = matrix_files::column_names(reading, merit);
  const matrix_files::Matrix& A = reading.matrix;
  if (names.empty())
    refuse("{}: a line above the numbers must name each of their {} columns", path, A.cols());
  std::vector<odes::Equations::DataColumn> columns;
  for (std::size_t j = 0; j < A.cols(); ++j)
    columns.push_back({names[j], {A.data() + j * A.rows(), A.data() + (j + 1) * A.rows()}});
  return columns;
}

}  // namespace

odes::Equations::Data read_data(const std::string& name, const std::string& text) {
  odes::Equations::Data data;
  for (const auto& [file, line] : odes::Equations::data_files(text)) {
    const matrix_files::ReadOptions options{
        .max_size = most_data_rows, .argument = file, .series = true, .has_names = true};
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
