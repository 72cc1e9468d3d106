// Octave's values to and from the libraries'. Only the part of the MEX interface that MATLAB shares is used.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <mex.h>

namespace bindings::octave {

struct Destroy {
  void operator()(mxArray* array) const { mxDestroyArray(array); }
};
using Value = std::unique_ptr<mxArray, Destroy>;

/// The real parts. The .m files pass only full arrays of double.
inline std::span<const double> numbers(const mxArray* array) {
  if (!mxIsDouble(array) || mxIsSparse(array)) throw std::invalid_argument("expected a full array of double");
  return {mxGetPr(array), mxGetNumberOfElements(array)};
}

inline std::vector<double> to_vector(const mxArray* array) {
  const std::span<const double> values = numbers(array);
  return {values.begin(), values.end()};
}

inline std::optional<double> number_if_any(const mxArray* array) {
  return mxIsEmpty(array) ? std::nullopt : std::optional(numbers(array)[0]);
}

inline std::string text(const mxArray* array) {
  const std::unique_ptr<char, decltype(&mxFree)> characters(mxArrayToString(array), &mxFree);
  if (!characters) throw std::invalid_argument("expected text");
  return characters.get();
}

inline const mxArray* field(const mxArray* record, const char* name) {
  const mxArray* const value = mxGetField(record, 0, name);
  if (value == nullptr) throw std::invalid_argument(std::string("expected a field ") + name);
  return value;
}

/// The values fill it column by column.
inline Value matrix(std::span<const double> values, std::size_t rows) {
  const std::size_t cols = rows == 0 ? 0 : values.size() / rows;
  Value array(mxCreateDoubleMatrix(static_cast<mwSize>(rows), static_cast<mwSize>(cols), mxREAL));
  std::copy(values.begin(), values.end(), mxGetPr(array.get()));
  return array;
}

inline Value scalar(double x) { return Value(mxCreateDoubleScalar(x)); }
inline Value string(const std::string& words) { return Value(mxCreateString(words.c_str())); }

inline Value strings(const std::vector<std::string>& list) {
  Value cell(mxCreateCellMatrix(1, static_cast<mwSize>(list.size())));
  for (std::size_t k = 0; k < list.size(); ++k) {
    mxSetCell(cell.get(), static_cast<mwIndex>(k), string(list[k]).release());
  }
  return cell;
}

/// A struct, built field by field.
class Record {
 public:
  Record& add(const char* name, Value value) {
    mxSetFieldByNumber(record_.get(), 0, mxAddField(record_.get(), name), value.release());
    return *this;
  }
  [[nodiscard]] Value take() { return std::move(record_); }

 private:
  Value record_{mxCreateStructMatrix(1, 1, 0, nullptr)};
};

/// An error in the user's function. The .m file raises it again once the run has been unwound.
struct CallbackError {
  std::shared_ptr<mxArray> error;
};

/// Calls [result, error] = guarded(t, y), which catches its own errors: MATLAB would leave this code without
/// running its destructors.
inline Value call(const mxArray* guarded, double t, std::span<const double> y) {
  const Value time = scalar(t);
  const Value state = matrix(y, y.size());
  std::array inputs{const_cast<mxArray*>(guarded), time.get(), state.get()};
  std::array<mxArray*, 2> outputs{};
  if (Value trapped{mexCallMATLABWithTrap(2, outputs.data(), 3, inputs.data(), "feval")}) {
    throw CallbackError{std::move(trapped)};
  }
  Value result(outputs[0]);
  Value error(outputs[1]);
  if (!mxIsEmpty(error.get())) throw CallbackError{std::move(error)};
  return result;
}

}  // namespace bindings::octave
