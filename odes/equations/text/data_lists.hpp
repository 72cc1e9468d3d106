// The columns of a model's data files, as lists of numbers.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <odes/equations/data.hpp>
#include <odes/equations/text/parser.hpp>

namespace odes::equations {

class DataLists {
 public:
  /// Fails if the data lack a file of the script. Both must outlive it.
  DataLists(Source& source, const Script& script, const Data& data);

  [[nodiscard]] bool has(std::string_view name) const { return columns_.contains(name); }
  [[nodiscard]] std::size_t length(const Item& name) const { return column(name).values->size(); }
  /// Appends the shortest decimal of that entry, counted from 1, so that 0.1 is a tenth in every precision.
  void append_entry(const Item& name, std::int64_t row, Expression& out) const;
  /// For messages: "; the data have the columns ...", or nothing.
  [[nodiscard]] std::string listed() const;

 private:
  struct Named {
    const std::vector<double>* values;
    std::string_view path;
    /// Whether another column of this name has other values.
    bool is_ambiguous = false;
  };

  [[nodiscard]] const Named& column(const Item& name) const;

  Source& source_;
  std::map<std::string, Named, std::less<>> columns_;
};

}  // namespace odes::equations
