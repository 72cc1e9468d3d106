// result = gateway(command, request), which the functions in +pendula call. Both are structs.
// An error comes back as the field `error`, so that none is raised while C++ objects are alive.
#include <complex>
#include <new>
#include <stdexcept>
#include <string>

#include "lu.hpp"
#include "ode.hpp"

namespace bindings::octave {
namespace {

Value obey(const std::string& command, const mxArray* request) {
  if (command == "ode") return solve_functions(request);
  if (command == "data_files") return data_files(request);
  if (command == "model") return solve_model(request);
  const bool is_complex = mxIsComplex(field(request, "A")) || mxIsComplex(field(request, "b"));
  return is_complex ? lu_routine<std::complex<double>>(command, request)
                    : lu_routine<double>(command, request);
}

Value failure(const std::string& command, const std::string& identifier, const std::string& message) {
  const std::string function = command == "model" || command == "data_files" ? "ode" : command;
  Value error = Record()
                    .add("identifier", string("pendula:" + identifier))
                    .add("message", string("pendula." + function + ": " + message))
                    .take();
  return Record().add("error", std::move(error)).take();
}

/// Octave's Ctrl-C is a std::exception too, and must pass.
Value answer(const std::string& command, const mxArray* request) {
  try {
    return obey(command, request);
  } catch (const CallbackError& thrown) {
    return Record().add("error", Value(mxDuplicateArray(thrown.error.get()))).take();
  } catch (const odes::EquationError& error) {
    return failure(command, "model", error.what());
  } catch (const std::logic_error& error) {
    return failure(command, "invalid_input", error.what());
  } catch (const std::bad_alloc&) {
    return failure(command, "out_of_memory", "there is not enough memory");
  }
}

}  // namespace
}  // namespace bindings::octave

#ifdef PENDULA_MEX_SOVERSION
extern "C" const int __octave_mex_soversion__ = PENDULA_MEX_SOVERSION;
#endif

void mexFunction(int /*nlhs*/, mxArray* plhs[], int nrhs, const mxArray* prhs[]) {
  if (nrhs != 2 || !mxIsChar(prhs[0]) || !mxIsStruct(prhs[1]))
    mexErrMsgIdAndTxt("pendula:invalid_input", "expected a command and a struct");
  plhs[0] = bindings::octave::answer(bindings::octave::text(prhs[0]), prhs[1]).release();
}
