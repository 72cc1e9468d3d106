// The module's one function. page/jobs.ts gives the form of each job and of its answer.
#include <exception>
#include <map>
#include <new>
#include <string>

#include "analysis.hpp"
#include "lu.hpp"
#include "models.hpp"

/// From JSON to JSON, which lasts until the next call.
extern "C" const char* answer(const char* question) {
  using namespace bindings::web;
  static const std::map<std::string, Json (*)(const Json&)> jobs{
      {"methods", list_methods}, {"describe", describe},  {"run", run}, {"tabulate", tabulate}, {"fit", fit},
      {"portrait", portrait},    {"eliminate", eliminate}};
  static std::string text;
  enclosed_arrays.clear();
  Json reply;
  try {
    const Json asked = Json::parse(question);
    reply = jobs.at(asked.at("kind"))(asked.at("job"));
  } catch (const odes::EquationError& error) {
    reply = {{"mistake", error.cause()}, {"line", error.line()}, {"column", error.column()}};
  } catch (const std::bad_alloc&) {
    reply = {{"mistake", "this needs more memory than the browser gives a page"}};
  } catch (const std::exception& error) {
    reply = {{"mistake", error.what()}};
  }
  text = reply.dump(-1, ' ', false, Json::error_handler_t::replace);
  return text.c_str();
}
