#include "homework/io/output/printout.hpp"

#include <cstdio>
#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace homework {
namespace {

/// Writes piece by piece, so that a large matrix needs no second copy.
struct JsonWriter {
  std::function<void(std::string_view)> put;

  void operator()(const Value& value) const { std::visit(*this, value.content); }
  void operator()(std::monostate /*null*/) const { put("null"); }

  template <class Plain>
  void operator()(const Plain& plain) const {
    put(nlohmann::json(plain).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }

  void operator()(const MatrixValue& value) const {
    const lufac::Matrix<double>& A = *value.matrix;
    sequence("[]", A.rows(), [&](std::size_t i) {
      std::vector<double> row(A.cols());
      for (std::size_t j = 0; j < A.cols(); ++j) row[j] = A(i, j);
      value.flat_if_column&& A.cols() == 1 ? (*this)(row[0]) : (*this)(row);
    });
  }

  void operator()(const Value::List& list) const {
    sequence("[]", list.size(), [&](std::size_t k) { (*this)(list[k]); });
  }

  void operator()(const Fields& fields) const {
    sequence("{}", fields.size(), [&](std::size_t k) {
      (*this)(fields[k].key);
      put(":");
      (*this)(fields[k].value);
    });
  }

  void sequence(std::string_view brackets, std::size_t count,
                const std::function<void(std::size_t)>& write_item) const {
    put(brackets.substr(0, 1));
    for (std::size_t k = 0; k < count; ++k) {
      if (k > 0) put(",");
      write_item(k);
    }
    put(brackets.substr(1));
  }
};

void put_out(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

}  // namespace

std::string to_json(const Value& value) {
  std::string json;
  JsonWriter{[&](std::string_view piece) { json += piece; }}(value);
  return json;
}

void Printout::add(std::string key, std::string_view label, Value value, std::string_view unit) {
  const auto* const number = std::get_if<double>(&value.content);
  const auto* const text = std::get_if<std::string>(&value.content);
  const std::string shown = number ? fmt::format("{:.6g}", *number) : text ? *text : to_json(value);
  if (number == nullptr || !std::isnan(*number)) {
    say(fmt::format("  {:<28}{}{}{}\n", label, shown, unit.empty() ? "" : " ", unit));
  }
  if (!key.empty()) set(std::move(key), std::move(value));
}

void Printout::print(bool json) const {
  if (json) JsonWriter{put_out}(fields_);
  put_out(json ? std::string_view("\n") : text_);
  std::fflush(stdout);
}

void print_note(std::string_view note) { std::fputs(fmt::format("note: {}\n", note).c_str(), stderr); }

std::string in_one_line(std::string text) {
  for (char& c : text) c = static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  return text;
}

std::string abridged(std::span<const std::string> items) {
  const std::size_t shown = std::min<std::size_t>(items.size(), 12);
  return fmt::format("{}{}", fmt::join(items.first(shown), ", "), shown < items.size() ? ", ..." : "");
}

void print_error(const std::string& message) {
  std::fprintf(stderr, "pendula: %s\n", in_one_line(message).c_str());
}

}  // namespace homework
