#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include <odes/equations/text/data_lists.hpp>

namespace odes::equations {
namespace {

/// "wind speed (m/s)" is wind_speed.
std::string name_in_heading(std::string_view heading) {
  std::string name;
  bool has_gap = false;
  for (const char c : heading.substr(0, heading.find_first_of("(["))) {
    const auto code = static_cast<unsigned char>(c);
    const bool belongs = code >= 0x80 || std::isalnum(code) != 0 || c == '_';
    if (belongs && has_gap && !name.empty()) name += '_';
    if (belongs) name += c;
    has_gap = !belongs;
  }
  return name;
}

}  // namespace

DataLists::DataLists(Source& source, const Script& script, const Data& data) : source_(source) {
  for (const Statement& statement : script.statements) {
    if (statement.kind != Statement::Kind::data) continue;
    const Target& path = statement.subject.target;
    const auto file = data.find(path.name);
    if (file == data.end())
      source.fail(path.place, "the columns of " + path.spelt() + " were not given with the model's text");
    for (const DataColumn& column : file->second) {
      Named& named = columns_.try_emplace(name_in_heading(column.heading), Named{&column.values, path.name})
                         .first->second;
      named.is_ambiguous |= named.values != &column.values && *named.values != column.values;
    }
  }
  columns_.erase("");
}

const DataLists::Named& DataLists::column(const Item& name) const {
  const Named& named = columns_.find(name.text)->second;
  if (named.is_ambiguous)
    source_.fail(name.place, "two columns of the data are named " + std::string(name.text) + "; rename one");
  return named;
}

void DataLists::append_entry(const Item& name, std::int64_t row, Expression& out) const {
  const Named& named = column(name);
  const auto fail = [&](const std::string& cause) {
    source_.fail(name.place,
                 "the column " + std::string(name.text) + " of " + std::string(named.path) + cause);
  };
  if (row < 1 || row > std::ssize(*named.values))
    fail(" has the entries 1 to " + std::to_string(named.values->size()) + ", and not " +
         std::to_string(row));
  const double value = (*named.values)[static_cast<std::size_t>(row - 1)];
  if (!std::isfinite(value)) fail(" has no finite number as its entry " + std::to_string(row));
  std::array<char, 32> digits{};
  char* const end = std::to_chars(digits.data(), &digits.back(), std::abs(value)).ptr;
  out.push_back({Item::Kind::number, source_.keep({digits.data(), end}), name.place});
  if (value < 0) out.push_back({Item::Kind::operation, "-", name.place, 1});
}

std::string DataLists::listed() const {
  constexpr std::size_t longest_shown = 200;
  std::string text;
  for (const auto& entry : columns_) {
    if (text.size() > longest_shown) return text + " and others";
    text += (text.empty() ? "; the data have the columns " : ", ") + entry.first;
  }
  return text;
}

}  // namespace odes::equations
