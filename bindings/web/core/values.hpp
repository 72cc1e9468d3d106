// What passes between the page and the module: JSON, with long arrays of numbers beside it.
#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include <lufac/matrix.hpp>

#include "homework/io/output/printout.hpp"

namespace bindings::web {

using Json = nlohmann::json;

/// Those of the current answer.
inline std::list<std::vector<double>> enclosed_arrays;

/// worker.ts copies it from the module's memory into a Float64Array. So it is quick, and NaN stays NaN.
inline Json numbers(std::vector<double> values) {
  const std::vector<double>& kept = enclosed_arrays.emplace_back(std::move(values));
  return {{"address", reinterpret_cast<std::uintptr_t>(kept.data())}, {"count", kept.size()}};
}

inline Json arrays(std::vector<std::vector<double>> all) {
  Json result = Json::array();
  for (std::vector<double>& values : all) result.push_back(numbers(std::move(values)));
  return result;
}

inline Json rows_of(const lufac::Matrix<double>& A) {
  std::vector<std::vector<double>> rows(A.rows());
  for (std::size_t i = 0; i < A.rows(); ++i) {
    for (std::size_t j = 0; j < A.cols(); ++j) rows[i].push_back(A(i, j));
  }
  return arrays(std::move(rows));
}

/// worker.ts collects what is printed.
inline void add_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) homework::print_note(homework::in_one_line(note));
}

}  // namespace bindings::web
