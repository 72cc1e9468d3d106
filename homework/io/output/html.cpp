#include "homework/io/output/html.hpp"

#include <array>
#include <map>
#include <stdexcept>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <fmt/format.h>
#include <kainjow/mustache.hpp>

namespace homework {
namespace {

namespace mustache = kainjow::mustache;

const std::map<std::string_view, std::string_view> built_in_files{
#include "built_in_files.inc"
};

struct ToData {
  mustache::data operator()(const Value& value) const { return std::visit(*this, value.content); }
  mustache::data operator()(std::monostate /*null*/) const { return false; }
  mustache::data operator()(bool truth) const { return truth; }
  mustache::data operator()(std::int64_t number) const { return std::to_string(number); }
  mustache::data operator()(double number) const { return typeset(number, 6); }
  mustache::data operator()(const std::string& text) const { return text; }
  mustache::data operator()(MatrixValue matrix) const { return to_json(matrix); }

  mustache::data operator()(const Value::List& list) const {
    mustache::data items(mustache::data::type::list);
    for (const Value& item : list) items.push_back((*this)(item));
    return items;
  }

  mustache::data operator()(const Fields& fields) const {
    mustache::data object;
    for (const Field& field : fields) object.set(field.key, (*this)(field.value));
    return object;
  }
};

}  // namespace

std::string_view built_in_file(std::string_view path) { return built_in_files.at(path); }

std::vector<std::string_view> built_in_paths() {
  std::vector<std::string_view> paths;
  paths.reserve(built_in_files.size());
  for (const auto& file : built_in_files) paths.push_back(file.first);
  return paths;
}

std::string fill_template(std::string_view path, const Fields& fields) {
  mustache::data data = ToData()(fields);
  for (const auto& file : built_in_files) {
    data.set(std::string(file.first), mustache::partial([&file] { return std::string(file.second); }));
  }
  mustache::mustache page{std::string(built_in_file(path))};
  std::string html = page.render(data);
  if (!page.is_valid()) throw std::logic_error(fmt::format("{}: {}", path, page.error_message()));
  return html;
}

std::string typeset(double x, int digits) {
  std::string text = fmt::format("{:.{}g}", x + 0.0, digits);  // adding zero turns -0 into 0
  if (const std::size_t e = text.find('e'); e != std::string::npos) {
    constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const std::string exponent = std::to_string(std::stoi(text.substr(e + 1)));
    text = text.substr(0, e) + "×10";
    for (const char c : exponent) text += c == '-' ? "⁻" : raised[static_cast<std::size_t>(c - '0')];
  }
  return text.starts_with('-') ? "−" + text.substr(1) : text;
}

std::string png_data_url(const std::string& png) {
  using Encoder = boost::archive::iterators::base64_from_binary<
      boost::archive::iterators::transform_width<std::string::const_iterator, 6, 8>>;
  return "data:image/png;base64," + std::string(Encoder(png.begin()), Encoder(png.end())) +
         std::string((3 - png.size() % 3) % 3, '=');
}

}  // namespace homework
