// Every model in the wide number types, in one file so that their header is compiled once.
#include "homework/models/double_pendulum.hpp"
#include "homework/models/examples.hpp"
#include "homework/models/text_model.hpp"
#include "homework/simulation/precision/numbers.hpp"

namespace homework {

template std::shared_ptr<const WideSystems> wide_systems(const DoublePendulum&);
template std::shared_ptr<const WideSystems> wide_systems(const Pendulum&);
template std::shared_ptr<const WideSystems> wide_systems(const Chain&);
template std::shared_ptr<const WideSystems> wide_systems(const Robertson&);
template std::shared_ptr<const WideSystems> wide_systems(const TextModel&);

}  // namespace homework
