#include "tests/bench/stiff/peers.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>

extern "C" {
using Function = void(const int*, const double*, const double*, double*, void*, int*);
using Jacobian = void(const int*, const double*, const double*, int*, int*, double*, const int*, void*, int*);
using MassMatrix = void(const int*, double*, const int*, void*, int*);
void radau5_(int* n, Function* f, double* t, double* y, double* t_end, double* h, double* rtol, double* atol,
             int* itol, Jacobian* jac, int* ijac, int* mljac, int* mujac, MassMatrix* mas, int* imas,
             int* mlmas, int* mumas, void* solout, int* iout, double* work, int* lwork, int* iwork,
             int* liwork, void* rpar, int* ipar, int* idid);

// RADAU5 reports failures through R, which is not running.
void Rprintf(const char* /*format*/, ...) {}
void Rf_warning(const char* /*format*/, ...) {}
}

namespace bench {
namespace {

using Problem = odes::Problem<double>;
constexpr int most_steps = 100000;

const Problem& problem_at(void* address) { return *static_cast<const Problem*>(address); }

/// `J` is full, or in LAPACK's band storage.
void fill_jacobian(const Problem& problem, double t, const double* y, double* J, std::size_t ld) {
  const std::size_t n = problem.y0.size();
  std::fill_n(J, ld * n, 0.0);
  std::array<double, 2> stray{};
  const lufac::Band band = problem.band.value_or(lufac::Band{n, n});
  problem.jacobian(t, {y, n},
                   {problem.band ? J + band.upper : J, problem.band ? ld - 1 : ld, n, band, stray});
}

void radau5_f(const int* n, const double* t, const double* y, double* dy, void* problem, int* /*ipar*/) {
  const auto size = static_cast<std::size_t>(*n);
  problem_at(problem).f(*t, {y, size}, {dy, size});
}

void radau5_jacobian(const int* /*n*/, const double* t, const double* y, int* /*ml*/, int* /*mu*/, double* J,
                     const int* ld, void* problem, int* /*ipar*/) {
  fill_jacobian(problem_at(problem), *t, y, J, static_cast<std::size_t>(*ld));
}

void radau5_mass(const int* /*n*/, double* M, const int* ld, void* problem, int* /*ipar*/) {
  const auto rows = static_cast<std::size_t>(*ld);
  for (const auto& [row, col, value] : problem_at(problem).mass.entries()) {
    M[row + rows / 2 - col + col * rows] = value;
  }
}

}  // namespace

std::vector<double> radau5(const Problem& problem, double rtol, double atol) {
  std::vector<double> y = problem.y0;
  int n = static_cast<int>(y.size());
  int lower = problem.band ? static_cast<int>(problem.band->lower) : n;
  int upper = problem.band ? static_cast<int>(problem.band->upper) : n;
  int has_mass = problem.mass.is_identity() ? 0 : 1;
  int mass_band = 0;
  for (const auto& entry : problem.mass.entries()) {
    mass_band = std::max(mass_band, std::abs(static_cast<int>(entry.row) - static_cast<int>(entry.col)));
  }
  int work_size = n * ((problem.band ? 7 * lower + 4 * upper + 4 : 4 * n) + 2 * mass_band + 13) + 20;
  int iwork_size = 3 * n + 20;
  std::vector<double> work(static_cast<std::size_t>(work_size));
  std::vector<int> iwork(static_cast<std::size_t>(iwork_size));
  iwork[1] = most_steps;

  // RADAU5 needs its variables sorted by index, which would destroy a band. There, all are declared to have
  // index 1, and only those that do are controlled.
  std::vector<double> rtols(y.size(), rtol);
  std::vector<double> atols(y.size(), atol);
  for (std::size_t i = 0; i < problem.index.size(); ++i) {
    if (!problem.band) ++iwork[3 + static_cast<std::size_t>(problem.index[i])];
    if (problem.band && problem.index[i] > 1) atols[i] = 1e10;
  }

  double t = problem.t0;
  double t_end = problem.t_end;
  double h = 1e-6;
  int yes = 1;
  int no = 0;
  int outcome = 0;
  radau5_(&n, radau5_f, &t, y.data(), &t_end, &h, rtols.data(), atols.data(), &yes, radau5_jacobian, &yes,
          &lower, &upper, radau5_mass, &has_mass, &mass_band, &mass_band, nullptr, &no, work.data(),
          &work_size, iwork.data(), &iwork_size, const_cast<Problem*>(&problem), nullptr, &outcome);
  if (outcome != 1) std::fill(y.begin(), y.end(), NAN);
  return y;
}

std::vector<double> cvode(const Problem& problem, double rtol, double atol) {
  const auto f = [](double t, N_Vector y, N_Vector dy, void* data) {
    const std::size_t n = problem_at(data).y0.size();
    problem_at(data).f(t, {NV_DATA_S(y), n}, {NV_DATA_S(dy), n});
    return 0;
  };
  const auto jacobian = [](double t, N_Vector y, N_Vector, SUNMatrix J, void* data, N_Vector, N_Vector,
                           N_Vector) {
    fill_jacobian(problem_at(data), t, NV_DATA_S(y), SM_DATA_D(J), problem_at(data).y0.size());
    return 0;
  };
  std::vector<double> y = problem.y0;
  const auto n = static_cast<sunindextype>(y.size());
  SUNContext context = nullptr;
  SUNContext_Create(nullptr, &context);
  N_Vector state = N_VMake_Serial(n, y.data(), context);
  SUNMatrix J = SUNDenseMatrix(n, n, context);
  SUNLinearSolver lu = SUNLinSol_Dense(state, J, context);
  void* solver = CVodeCreate(CV_BDF, context);
  CVodeInit(solver, f, problem.t0, state);
  CVodeSetErrFile(solver, nullptr);
  CVodeSetUserData(solver, const_cast<Problem*>(&problem));
  CVodeSStolerances(solver, rtol, atol);
  CVodeSetLinearSolver(solver, lu, J);
  CVodeSetJacFn(solver, jacobian);
  CVodeSetMaxNumSteps(solver, most_steps);
  double t = 0;
  if (CVode(solver, problem.t_end, state, &t, CV_NORMAL) < 0) std::fill(y.begin(), y.end(), NAN);
  CVodeFree(&solver);
  SUNLinSolFree(lu);
  SUNMatDestroy(J);
  N_VDestroy(state);
  SUNContext_Free(&context);
  return y;
}

}  // namespace bench
