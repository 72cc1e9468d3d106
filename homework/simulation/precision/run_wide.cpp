#include "homework/simulation/run_in.hpp"

homework::Result homework::run_wide(const Model& model, const Request& request, const Plan& plan) {
  return run_in(model, request, plan, model.in_more_digits);
}
