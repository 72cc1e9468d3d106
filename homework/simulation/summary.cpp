#include "homework/simulation/summary.hpp"

#include <cstdio>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace homework {

Summary::Summary(std::string title, const Ending& ending) : title_(std::move(title)), ending_(ending) {
  add("status", "status", std::string(odes::name(ending.status)));
  add("message", "", ending.message);
  add("t_final", "final time", ending.t_final, "s");
  add("steps", "steps", ending.stats.accepted);
  add("f_calls", "evaluations of f", ending.stats.f_calls);
}

void Summary::add(std::string key, std::string label, Value value, std::string unit) {
  entries_.push_back({std::move(key), std::move(label), std::move(value), std::move(unit)});
}

ExitCode Summary::print(bool json) const {
  nlohmann::ordered_json object;
  std::string text = title_ + "\n";
  for (const Entry& entry : entries_) {
    if (!entry.key.empty()) std::visit([&](const auto& value) { object[entry.key] = value; }, entry.value);
    if (entry.label.empty()) continue;
    const std::string shown =
        std::holds_alternative<double>(entry.value)
            ? fmt::format("{:.6g}", std::get<double>(entry.value))
            : std::visit([](const auto& value) { return fmt::format("{}", value); }, entry.value);
    text += fmt::format("  {:<28}{}{}{}\n", entry.label, shown, entry.unit.empty() ? "" : " ", entry.unit);
  }
  // A folder's name need not be UTF-8.
  if (json) text = object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
  if (ending_.complete()) return ExitCode::done;
  std::fprintf(stderr, "pendula: %s\n", ending_.message.c_str());
  return ExitCode::failed;
}

}  // namespace homework
