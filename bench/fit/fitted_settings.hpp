#pragma once

#include <span>

#include "bench/fit/fit.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/settings/setting.hpp"

namespace sensebench::fit {

/// The scenario's settings with the fitted rules in place of its own. The first kind's rule goes under `sight` and
/// `hearing`, and the others' under `kinds`. A sense with which a kind perceived nothing keeps what it had.
Setting fitted_settings(Setting settings, const Scenario& scenario, const World& world, std::span<const SenseFit> fits);

}  // namespace sensebench::fit
