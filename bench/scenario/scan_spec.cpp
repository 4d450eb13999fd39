#include "bench/scenario/scan_spec.hpp"

#include "bench/text/names.hpp"

namespace sensebench {
namespace {

ScanSpec::Sound read_scanned_sound(const Field& field) {
  const std::vector<Field> parts = field.list();
  if (parts.size() != 4) field.reject("it must be a place and a range, like 4,0,2,15");
  return {narrow(Vec3d{parts[0].number(kCoordinate), parts[1].number(kCoordinate), parts[2].number(kCoordinate)}),
          narrow(parts[3].number(kMetres))};
}

Acceptance read_acceptance(const Field& field) {
  const std::vector<std::string> kinds{"crack", "sound_gap", "sound_leak"};
  Fields table(field);
  Acceptance acceptance{.origin = field.setting().origin,
                        .finding = kinds[table.require("finding").choice(kinds)],
                        .at = table.require("at").vec3(),
                        .reason = table.require("reason").text()};
  if (trimmed(acceptance.reason).empty()) table.require("reason").reject("say why this finding is acceptable");
  table.finish();
  return acceptance;
}

}  // namespace

ScanSpec read_scan_keys(Fields& top) {
  ScanSpec spec;
  if (const auto field = top["scan"]) {
    Fields table(*field);
    table.read("gap", spec.gap_m, Range::from(0.005, 1));
    const std::optional<Field> from = table["from"];
    const std::optional<Field> to = table["to"];
    if (from && !to) from->reject("a way needs a goal too; add --to X,Y,Z, or scan.to");
    if (to && !from) to->reject("a way needs a start too; add --from X,Y,Z, or scan.from");
    if (from && to) spec.trip = {from->vec3(), to->vec3()};
    if (const auto sound = table["sound"]) spec.sound = read_scanned_sound(*sound);
    table.finish();
  }
  for (const Field& field : top.list("accepted")) spec.accepted.push_back(read_acceptance(field));
  return spec;
}

}  // namespace sensebench
