#include "homework/tools/run/text_model.hpp"

#include <filesystem>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <odes/equations/limits.hpp>
#include <odes/simulate.hpp>

#include "homework/errors.hpp"
#include "homework/io/output/html.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/io/reading/bytes.hpp"
#include "homework/tools/run/data_files.hpp"

namespace homework {
namespace {

namespace fs = std::filesystem;
using Setting = odes::Equations::Setting;

constexpr std::size_t most_values_described = 20;

/// What was set comes first, and as it was typed. Of many values, those with indices are left out.
std::string describe(const Fields& values, const std::vector<Setting>& settings) {
  std::vector<std::string> items;
  items.reserve(most_values_described);
  for (const Setting& setting : settings) items.push_back(setting.name + " = " + setting.expression);
  bool is_whole = true;
  for (const Field& field : values) {
    const auto names_it = [&](const Setting& setting) { return setting.name == field.key; };
    if (std::any_of(settings.begin(), settings.end(), names_it)) continue;
    if (items.size() >= most_values_described ||
        (values.size() > most_values_described && field.key.find('[') != std::string::npos)) {
      is_whole = false;
      continue;
    }
    items.push_back(fmt::format("{} = {:.7g}", field.key, std::get<double>(field.value.content)));
  }
  if (!is_whole) items.emplace_back("...");
  return fmt::format("{}", fmt::join(items, ", "));
}

/// The data are read unless they are `known`.
TextModel parsed(const std::string& name, const std::string& text, const std::vector<Setting>& settings,
                 std::string_view setter, const odes::Equations::Data* known = nullptr) {
  try {
    return {name, text, settings,
            odes::Equations::parse(text, settings, {}, known != nullptr ? *known : read_data(name, text))};
  } catch (const odes::EquationError& error) {
    const std::string place =
        error.line() == 0 ? std::string(setter) : fmt::format("{}:{}:{}", name, error.line(), error.column());
    throw UsageError(place + ": " + error.cause(), error.excerpt());
  }
}

}  // namespace

std::vector<std::string> example_names() {
  std::vector<std::string> names;
  for (const std::string_view path : built_in_paths()) {
    if (path.starts_with(examples_folder) && path.ends_with(".ode"))
      names.push_back(fs::path(path).stem().string());
  }
  return names;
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
  return matrix_files::file_text(
      source, odes::equations::most_bytes,
      fmt::format("; a model is a file, or one of the examples {}", fmt::join(examples, ", ")));
}

TextModel load_model(const std::string& source, const std::vector<Setting>& settings,
                     std::string_view setter) {
  return parsed(source == "-" ? "standard input" : source, model_text(source), settings, setter);
}

TextModel TextModel::with(const Setting& setting) const {
  std::vector<Setting> all = settings;
  std::erase_if(all, [&](const Setting& other) { return other.name == setting.name; });
  all.push_back(setting);
  return parsed(name, text, all, setting.name, &equations.data());
}

Model TextModel::model(const std::vector<std::string>& varied) const {
  Model result{model_of(equations), fs::path(name).filename().string()};
  for (const auto& parameter : equations.parameters())
    result.parameters.push_back({parameter.name, parameter.value});
  const std::vector<double> start = equations.problem<double>().y0;
  for (std::size_t i = 0; i < start.size(); ++i)
    result.parameters.push_back({equations.start_name(result.columns[i]), start[i]});
  std::set<std::string> changing(varied.begin(), varied.end());
  for (const std::string& follower : equations.following_open_names()) changing.insert(follower);
  std::erase_if(result.parameters, [&](const Field& field) { return changing.contains(field.key); });
  result.description = describe(result.parameters, settings);
  return result;
}

}  // namespace homework
