#pragma once

#include <string_view>

namespace odes {

/// What a program's own users call each setting, so that messages speak their language. An empty name stands
/// for a setting that they lack, and no advice then mentions it. The text must outlive the run.
struct Terms {
  std::string_view t_end = "t_end";
  std::string_view rtol = "rtol";
  std::string_view atol = "atol";
  std::string_view fixed_step = "fixed_step";
  std::string_view first_step = "first_step";
  std::string_view max_step = "max_step";
  std::string_view max_steps = "max_steps";
  std::string_view save_interval = "save_interval";
  std::string_view save_at = "save_at";
  std::string_view digits{};
  std::string_view budget{};

  std::string_view index = "problem.index";
  std::string_view jacobian = "problem.jacobian";
  std::string_view band = "problem.band";
  /// These follow "use" or "add".
  std::string_view stiff_method = "RadauIIA or Automatic";
  std::string_view series_method = "Taylor";
  std::string_view terminal_event = "an event with stop_after";
};

}  // namespace odes
