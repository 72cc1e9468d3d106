// pendula._core. The package beside this file checks the arguments, and has the documentation.
#include <complex>
#include <string>

#include <lufac/detail/cores.hpp>

#include "analysis.hpp"
#include "lu.hpp"
#include "models.hpp"
#include "stepping.hpp"

namespace {

/// An older pybind11 misreads the size of an entry of NumPy 2's arrays, and so gives wrong numbers.
constexpr bool knows_numpy_2 = PYBIND11_VERSION_HEX >= 0x020C0000;

void check_numpy() {
  const auto version = pybind11::module_::import("numpy").attr("__version__").cast<std::string>();
  if (knows_numpy_2 || version.starts_with("1.")) return;
  throw pybind11::import_error(
      "this pendula was built with a pybind11 older than 2.12, which cannot work with NumPy " + version +
      "; build it again by `pip install .`, which fetches a newer pybind11, or use NumPy 1");
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  using namespace bindings::python;
  check_numpy();
  module.attr("knows_numpy_2") = knows_numpy_2;
  module.attr("version") = PENDULA_VERSION;
  module.def("usable_cores", lufac::detail::usable_cores);

  define_lu<double>(module);
  define_lu<float>(module);
  define_lu<long double>(module);
  define_lu<std::complex<double>>(module);

  define_request(module);
  define_stepping(module);
  define_models(module);
  define_analysis(module);
}
