#pragma once

#include <string>
#include <vector>

#include "bench/draw/canvas.hpp"
#include "bench/draw/pair_event.hpp"
#include "bench/results/scan_record.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// What a finding is, where it is, and who shows it.
std::vector<Step> finding_steps(const FindingRow& finding);

/// The colour of a kind of finding in every picture.
std::string_view ink_of(scan::FindingKind kind);

/// An SVG picture from above and from the side, of under 30 KB on any level. For a crack, the view that cuts across the
/// opening is a close-up.
std::string draw_finding(const World& world, const FindingRow& finding);

}  // namespace sensebench
