// The figures of one run of a model from text.
#pragma once

#include <list>
#include <vector>

#include "homework/tools/run/figures/choice.hpp"
#include "homework/tools/run/figures/follower.hpp"
#include "homework/tools/run/study.hpp"

namespace homework {

class RunFigures {
 public:
  /// Adds its observers to the request, so it must stay where it is until the run is over.
  RunFigures(const Model& model, const Choice& choice, Request& request);

  /// Adds the figures to the study, also after a failure, and to its summary what they leave out.
  void draw(const Output& output, Study& study) &&;

 private:
  const Model& model_;
  const Choice& choice_;
  /// Of the curves, and then of each family.
  std::list<Follower> followers_;
};

}  // namespace homework
