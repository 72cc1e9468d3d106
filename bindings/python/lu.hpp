// LUfac, Lsolve and Usolve in place, on the column-major matrices that _lu.py prepares.
#pragma once

#include <cstddef>
#include <span>

#include <lufac/lu.hpp>

#include "values.hpp"

namespace bindings::python {

template <lufac::Scalar T>
void define_lu(py::module_& module) {
  using Columns = py::array_t<T, py::array::f_style>;
  const auto view = [](auto* data, const Columns& A) {
    return lufac::MatrixView(data, static_cast<std::size_t>(A.shape(0)),
                             static_cast<std::size_t>(A.shape(1)));
  };
  const auto without_gil = [](auto routine) {
    const py::gil_scoped_release release;
    return routine().iflag();
  };

  module.def(
      "LUfac",
      [=](Columns& A, Array<std::size_t>& p) {
        const std::span swaps(p.mutable_data(), static_cast<std::size_t>(p.size()));
        const auto matrix = view(A.mutable_data(), A);
        return without_gil([&] { return lufac::LUfac(matrix, swaps); });
      },
      py::arg("A").noconvert(), py::arg("p").noconvert());
  module.def(
      "Lsolve",
      [=](const Columns& LU, const Array<std::size_t>& p, Columns& b) {
        const auto factors = view(LU.data(), LU);
        auto columns = view(b.mutable_data(), b);
        return without_gil([&] { return lufac::Lsolve(factors, to_span(p), columns); });
      },
      py::arg("LU").noconvert(), py::arg("p").noconvert(), py::arg("b").noconvert());
  module.def(
      "Usolve",
      [=](const Columns& LU, Columns& c) {
        const auto factors = view(LU.data(), LU);
        auto columns = view(c.mutable_data(), c);
        return without_gil([&] { return lufac::Usolve(factors, columns); });
      },
      py::arg("LU").noconvert(), py::arg("c").noconvert());
}

}  // namespace bindings::python
