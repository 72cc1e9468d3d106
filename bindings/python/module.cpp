// pendula._core. The package beside this file checks the arguments, and has the documentation.
#include <complex>

#include "lu.hpp"
#include "models.hpp"
#include "stepping.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace bindings::python;
  module.attr("version") = PENDULA_VERSION;

  define_lu<double>(module);
  define_lu<float>(module);
  define_lu<long double>(module);
  define_lu<std::complex<double>>(module);

  define_request(module);
  define_stepping(module);
  define_models(module);
}
