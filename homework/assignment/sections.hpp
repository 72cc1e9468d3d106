// The parts of report.html. Those that take an Output also save their figures.
#pragma once

#include <vector>

#include "homework/assignment/runs.hpp"
#include "homework/dae/commands.hpp"
#include "homework/output/page.hpp"

namespace homework::report {

void equations(Page& page, const double_pendulum::Setup& setup);
void orbit(Page& page, const double_pendulum::Setup& setup, const assignment::Orbit& orbit,
           const Output& output);
/// `runs` are those of assignment::compare_energies.
void energy(Page& page, const double_pendulum::Setup& setup, const std::vector<double_pendulum::Result>& runs,
            const Output& output);
void lu(Page& page);
void chaos(Page& page, const double_pendulum::Setup& setup, const Output& output);
void dae_examples(Page& page, const dae::Examples& examples);

/// A matrix of numbers, for Page::display.
template <lufac::DenseMatrix M>
std::string numbers(const M& A) {
  Page::Rows rows(A.rows());
  for (std::size_t i = 0; i < A.rows(); ++i) {
    for (std::size_t j = 0; j < A.cols(); ++j) rows[i].push_back(Page::number(A(i, j), 6));
  }
  return Page::matrix(rows);
}

inline std::string column(std::span<const double> v) {
  return numbers(lufac::MatrixView(v.data(), v.size(), 1));
}

}  // namespace homework::report
