#include "homework/cli/lu_report.hpp"

#include <cstdio>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "homework/output/matrix_display.hpp"

namespace homework::lu {
namespace {

void put(const std::string& text) { std::fputs(text.c_str(), stdout); }

/// Row by row, so that a large result needs no second copy.
void put_json(const JsonMatrix& value) {
  const lufac::Matrix<double>& A = *value.matrix;
  put("[");
  for (std::size_t i = 0; i < A.rows(); ++i) {
    nlohmann::json row = nlohmann::json::array();
    for (std::size_t j = 0; j < A.cols(); ++j) row.push_back(A(i, j));
    if (i > 0) put(",");
    put((value.flat_if_column && A.cols() == 1 ? row[0] : row).dump());
  }
  put("]");
}

void put_json(std::monostate /*null*/) { put("null"); }

template <class Value>
void put_json(const Value& value) {
  put(nlohmann::json(value).dump());
}

}  // namespace

void print_json(const std::vector<JsonField>& fields) {
  put("{");
  for (const JsonField& field : fields) {
    put(fmt::format("{}\"{}\":", &field == fields.data() ? "" : ",", field.key));
    std::visit([](const auto& value) { put_json(value); }, field.value);
  }
  put("}\n");
}

void print_note(std::string_view note) { std::fputs(fmt::format("note: {}\n", note).c_str(), stderr); }

Report report_columns(lufac::Flag flag, std::string_view name, const lufac::Matrix<double>& columns) {
  if (!flag.ok()) return {.flag = flag, .message = flag.message(), .json = {{std::string(name), {}}}};
  return {.flag = flag,
          .text = display(name, columns),
          .json = {{std::string(name), JsonMatrix{&columns}}},
          .variables = {{name, &columns}}};
}

std::string size_remark(std::string_view name, const lufac::Matrix<double>& A) {
  return fmt::format("; {} is {} x {}", name, A.rows(), A.cols());
}

ExitCode deliver(const Report& report, const Arguments& arguments) {
  if (arguments.given("--save")) {
    if (report.flag.ok()) {
      matrix_files::save_variables(arguments.text("--save"), report.variables);
    } else {
      print_note(fmt::format("{} was not written, as iflag is not 0", arguments.text("--save")));
    }
  }
  const std::string message = report.message.empty() ? report.flag.message() : report.message;
  if (arguments.given("--json")) {
    std::vector<JsonField> fields{{"iflag", std::int64_t{report.flag.iflag()}}, {"message", message}};
    fields.insert(fields.end(), report.json.begin(), report.json.end());
    print_json(fields);
  } else {
    put(fmt::format("{}iflag = {}: {}\n", report.text, report.flag.iflag(), message));
  }
  return report.flag.ok() ? ExitCode::done : ExitCode::failed;
}

}  // namespace homework::lu
