#include "homework/tools/grade/signature.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::grading {
namespace {

using Names = std::vector<std::string>;

Names names_in(std::string_view list) {
  std::string text(list);
  std::ranges::replace_if(
      text, [](char c) { return std::string_view(",[]()").find(c) != std::string_view::npos; }, ' ');
  const std::vector<std::string_view> words = matrix_files::words_of(text);
  return {words.begin(), words.end()};
}

/// Names of one meaning, of which a call has at most one.
struct Slot {
  Names names;
  bool required;
};

/// What is wrong with the names, or nothing.
std::string misfit(const Names& given, const std::vector<Slot>& slots, std::string_view kind) {
  Names known;
  for (const Slot& slot : slots) known.insert(known.end(), slot.names.begin(), slot.names.end());
  for (const std::string& name : given) {
    if (std::ranges::count(known, name) == 0)
      return fmt::format("its {}s may be {}, but not '{}'", kind, fmt::join(known, ", "), name);
  }
  for (const Slot& slot : slots) {
    const auto count =
        std::ranges::count_if(given, [&](auto& name) { return std::ranges::count(slot.names, name) > 0; });
    if (count > 1 || (count == 0 && slot.required))
      return fmt::format("it needs one {} {}, and has {}", kind, fmt::join(slot.names, " or "), count);
  }
  return {};
}

std::string misfit(Routine routine, const Signature& call) {
  const Slot swaps{{"p", "P"}, false};
  const Slot size{{"n"}, false};
  std::vector<Slot> arguments{{{"A", "LU"}, true}, size};
  std::vector<Slot> results{{{"A", "LU"}, true}, swaps};
  if (routine != Routine::LUfac) {
    arguments[0].names.emplace_back(routine == Routine::Lsolve ? "L" : "U");
    arguments.insert(arguments.end(), {swaps, {{"b", "c", "y"}, true}});
    results = {{{"c", "y", "x", "b"}, true}};
  } else if (call.has("L") || call.has("U")) {
    results = {{{"L"}, true}, {{"U"}, true}, swaps};
  }
  results.push_back({{"iflag"}, false});
  const std::string fault = misfit(call.arguments, arguments, "argument");
  return fault.empty() ? misfit(call.results, results, "result") : fault;
}

/// The grader's name for what a student calls `name`, or else `usual`.
std::string meaning_of(const std::string& name, const Names& kept, const std::string& usual) {
  const std::string lower = matrix_files::lowercase(name);
  if (std::ranges::count(kept, name) > 0 || name == "p" || name == "P" || name == "n") return name;
  if (lower.find("flag") != std::string::npos || lower == "info" || lower == "ierr") return "iflag";
  if (lower.find("piv") != std::string::npos || lower.starts_with("perm")) return "p";
  return usual;
}

}  // namespace

bool Signature::has(std::string_view meaning) const {
  return std::ranges::count(results, meaning) + std::ranges::count(arguments, meaning) > 0;
}

Names Signature::arrays() const {
  Names names = results;
  std::erase(names, "iflag");
  return names;
}

std::string Signature::text() const {
  std::string call = fmt::format("{}({})", name, fmt::join(arguments, ","));
  if (results.empty()) return call;
  return results.size() == 1 ? results[0] + " = " + call
                             : fmt::format("[{}] = {}", fmt::join(results, ","), call);
}

std::optional<Signature> parse_call(std::string_view text) {
  const std::size_t equals = text.find('=');
  const bool has_results = equals != std::string_view::npos;
  const std::string_view call = matrix_files::trimmed(has_results ? text.substr(equals + 1) : text);
  const std::string_view name = matrix_files::leading_name(call);
  const std::string_view rest = matrix_files::trimmed(call.substr(name.size()));
  const std::size_t close = rest.find(')');
  if (name.empty()) return {};
  if (!rest.empty() && (rest[0] != '(' || close == std::string_view::npos)) return {};
  return Signature{std::string(name), names_in(text.substr(0, has_results ? equals : 0)),
                   names_in(rest.substr(0, close))};
}

Signature parse_signature(Routine routine, std::string_view text) {
  if (matrix_files::trimmed(text) == "none") return {};
  std::optional<Signature> call = parse_call(text);
  if (!call) refuse("'{}' is neither a call such as \"{}\" nor none", text, Course()[routine].text());
  if (const std::string fault = misfit(routine, *call); !fault.empty())
    refuse("in '{}' the names say what is meant: {}", text, fault);
  return std::move(*call);
}

std::optional<Guess> guess_routine(const Signature& defined) {
  const std::string name = matrix_files::lowercase(defined.name);
  const auto says = [&](const Names& parts) {
    return std::ranges::any_of(parts, [&](auto& part) { return name.find(part) != std::string::npos; });
  };
  const auto takes = [&](const char* factor) { return std::ranges::count(defined.arguments, factor) > 0; };
  Guess guess{Routine::LUfac, defined};
  Names& arguments = guess.signature.arguments;
  Names& results = guess.signature.results;
  if (arguments.empty() || results.empty()) return {};
  if (arguments.size() - (takes("n") ? 1 : 0) == 1) {
    if (!says({"lu", "fac", "decomp", "gauss", "elim", "gepp"}) && !defined.has("U")) return {};
    for (std::string& one : arguments) one = one == "n" ? "n" : "A";
    for (std::string& one : results) one = meaning_of(one, {"L", "U", "LU"}, "A");
  } else {
    const bool lower = says({"forw", "fwd", "fsub", "lsol", "lower", "ltri"});
    const bool upper = says({"back", "bwd", "bsub", "usol", "upper", "utri"}) && !says({"lusol"});
    if (lower == upper && takes("L") == takes("U")) return {};
    guess.routine = (lower != upper ? lower : takes("L")) ? Routine::Lsolve : Routine::Usolve;
    const char* const triangle = guess.routine == Routine::Lsolve ? "L" : "U";
    for (std::size_t k = 0; k < arguments.size(); ++k)
      arguments[k] = meaning_of(arguments[k], {"A", "LU", "L", "U", "b", "c", "y"}, k == 0 ? triangle : "b");
    for (std::string& one : results) one = meaning_of(one, {"c", "y"}, "x");
  }
  if (!misfit(guess.routine, guess.signature).empty()) return {};
  return guess;
}

}  // namespace homework::grading
