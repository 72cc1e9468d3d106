#include "homework/tools/run/text_model.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <set>

#include <boost/algorithm/string/erase.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <odes/equations/limits.hpp>

#include "homework/errors.hpp"
#include "homework/io/output/html.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/io/reading/bytes.hpp"

namespace homework {
namespace {

namespace fs = std::filesystem;
using Setting = odes::Equations::Setting;

const std::string examples_folder = "homework/tools/run/examples/";
constexpr std::size_t most_values_described = 20;

/// It stops a little past the library's limit, which the library then names.
std::string read_text(std::FILE* file, const std::string& name) {
  const auto raw = [&](char* buffer, std::size_t size) -> std::size_t {
    if (std::feof(file) != 0) return 0;  // a terminal would wait for a second end of file
    const std::size_t count = std::fread(buffer, 1, size, file);
    if (std::ferror(file) != 0)
      throw UsageError(fmt::format("cannot read {}: {}", name, std::strerror(errno)));
    return count;
  };
  const matrix_files::ByteSource source = matrix_files::text_source(raw, name);
  std::string text;
  std::array<char, 1 << 14> buffer{};
  for (std::size_t count = 1; count > 0 && text.size() <= odes::equations::most_bytes;) {
    count = source(buffer.data(), buffer.size());
    text.append(buffer.data(), count);
  }
  return text;
}

Setting setting_of(const std::string& text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string::npos)
    throw UsageError(fmt::format("--set needs NAME=EXPRESSION, as rho=20 or \"x(0)=1\", not '{}'", text));
  return {boost::erase_all_copy(text.substr(0, sign), " "), text.substr(sign + 1)};
}

/// What was set comes first, and as it was typed.
std::string describe(const Fields& values, const std::vector<Setting>& settings) {
  std::vector<std::string> items;
  items.reserve(most_values_described);
  for (const Setting& setting : settings) items.push_back(setting.name + " = " + setting.expression);
  for (const Field& field : values) {
    const auto names_it = [&](const Setting& setting) { return setting.name == field.key; };
    if (std::any_of(settings.begin(), settings.end(), names_it)) continue;
    if (items.size() >= most_values_described) return fmt::format("{}, ...", fmt::join(items, ", "));
    items.push_back(fmt::format("{} = {}", field.key, std::get<double>(field.value.content)));
  }
  return fmt::format("{}", fmt::join(items, ", "));
}

TextModel parsed(const std::string& name, const std::string& text, const std::vector<Setting>& settings) {
  try {
    return {name, text, settings, odes::Equations::parse(text, settings)};
  } catch (const odes::EquationError& error) {
    const std::string place =
        error.line() == 0 ? "--set" : fmt::format("{}:{}:{}", name, error.line(), error.column());
    throw UsageError(place + ": " + error.cause(), error.excerpt());
  }
}

}  // namespace

std::vector<std::string> example_names() {
  std::vector<std::string> names;
  for (const std::string_view path : built_in_paths()) {
    if (path.starts_with(examples_folder)) names.push_back(fs::path(path).stem().string());
  }
  return names;
}

std::string file_text(const std::string& path, const std::string& hint) {
  if (path == "-") return read_text(stdin, "standard input");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw UsageError(fmt::format("cannot open '{}': {}{}", path, std::strerror(errno), hint));
  return read_text(file.get(), path);
}

std::string model_text(const std::string& source) {
  const std::vector<std::string> examples = example_names();
  const std::string stem = source.ends_with(".ode") ? source.substr(0, source.size() - 4) : source;
  std::error_code ignored;
  // A folder of results may well have the example's name.
  const bool is_file = fs::exists(source, ignored) && !fs::is_directory(source, ignored);
  if (!is_file && std::find(examples.begin(), examples.end(), stem) != examples.end()) {
    if (stem != source || fs::exists(stem + ".ode", ignored))
      print_note(fmt::format("there is no file '{}' here, so this is the built-in example {}", source, stem));
    return std::string(built_in_file(examples_folder + stem + ".ode"));
  }
  return file_text(source,
                   fmt::format("; a model is a file, or one of the examples {}", fmt::join(examples, ", ")));
}

TextModel load_model(const std::string& source, const std::vector<std::string>& settings) {
  std::vector<Setting> parts(settings.size());
  std::transform(settings.begin(), settings.end(), parts.begin(), setting_of);
  return parsed(source == "-" ? "standard input" : source, model_text(source), parts);
}

TextModel TextModel::with(const Setting& setting) const {
  std::vector<Setting> all = settings;
  std::erase_if(all, [&](const Setting& other) { return other.name == setting.name; });
  all.push_back(setting);
  return parsed(name, text, all);
}

double TextModel::span() const { return equations.problem<double>().t_end; }

Model TextModel::model(const std::vector<std::string>& varied) const {
  const odes::Problem<double> problem = equations.problem<double>();
  Model result{.title = fs::path(name).filename().string(),
               .columns = equations.names(),
               .dae = !problem.mass.is_identity(),
               .has_series = problem.mass.is_identity(),
               .has_units = false};
  for (const auto& parameter : equations.parameters())
    result.parameters.push_back({parameter.name, parameter.value});
  for (std::size_t i = 0; i < problem.y0.size(); ++i) {
    const auto judged = equations.is_algebraic(i) ? Variable::Judged::not_at_all
                        : equations.is_angle(i)   ? Variable::Judged::as_angle
                                                  : Variable::Judged::as_size;
    result.variables.push_back({.judged = judged, .discrete = equations.is_discrete(i)});
    result.parameters.push_back({result.columns[i] + "(0)", problem.y0[i]});
  }
  for (const auto& column : equations.columns()) result.columns.push_back(column.name);
  for (std::size_t k = 0; k < problem.events.size(); ++k)
    result.event_lines.push_back(equations.event_line(k));
  result.may_jump = result.dae || !problem.events.empty();
  // Short steps are costly in a large model, and spoil the multipliers of a high index.
  result.least_reference_steps = problem.y0.size() > 1000 || equations.index() > 1 ? 100 : 1000;
  std::set<std::string> changing(varied.begin(), varied.end());
  for (const std::string& follower : equations.following_open_names()) changing.insert(follower);
  std::erase_if(result.parameters, [&](const Field& field) { return changing.contains(field.key); });
  result.description = describe(result.parameters, settings);
  result.define(*this);
  return result;
}

}  // namespace homework
