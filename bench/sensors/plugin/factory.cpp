#include "bench/sensors/plugin/factory.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include "bench/sensors/plugin/proxy.hpp"
#include "bench/text/names.hpp"
#include "core/model/sensebench_plugin.h"

namespace sensebench::plugin {
namespace {

void check_may_load(Sense sense, const Spec& spec) {
  const std::string& origin = spec.options.origin;
  if (!spec.permit) {
    throw Error(
        fmt::format("{}: {} is a plug-in, and only one that is named on the command line is loaded; if you "
                    "trust it, pass it after --{}",
                    origin, spec.name, name_of(sense)));
  }
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(spec.name, ignored)) {
    throw Error(
        fmt::format("{}: there is no file {}; give the path of the plug-in's shared library", origin, spec.name));
  }
}

/// The values go to the plug-in as they were typed, not as TOML reads them.
std::vector<Option> options_as_typed(const Spec& spec) {
  const std::vector<std::string> parts = split(spec.text, ':');
  std::vector<Option> options;
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const std::size_t equals = part.find('=');
    options.push_back({lower_case(trimmed(part.substr(0, equals))), std::string(trimmed(part.substr(equals + 1)))});
  }
  return options;
}

std::optional<Description> describe_library(const std::shared_ptr<Library>& library) {
  try {
    return Client(library).description();
  } catch (const StrategyFailure& failure) {
    library->ruin = failure.what();
    return std::nullopt;
  }
}

}  // namespace

bool is_path(std::string_view name) { return name.find('/') != std::string_view::npos || matches("*.so*", name); }

StrategyFactory factory_for(Sense sense, const Spec& spec) {
  check_may_load(sense, spec);
  const auto library = std::make_shared<Library>(Library{spec.name, spec.permit->time_limit_s});
  const std::uint32_t sense_bit = sense == Sense::kSight ? SB_SIGHT : SB_HEARING;
  bool exact = false;
  if (const std::optional<Description> description = describe_library(library)) {
    if ((description->senses & sense_bit) == 0) {
      throw Error(fmt::format("{}: the plug-in {} has no {}; name it for its own sense, or add to its SbPlugin.senses",
                              spec.options.origin, spec.name, name_of(sense)));
    }
    exact = (description->exact & sense_bit) != 0;
    Fields options = spec.fields();
    options.read("exact", exact);
    for (const std::string& name : split(description->options, ',')) {
      if (!name.empty()) options[name];
    }
    options.finish();
  }
  const auto make = [=, options = options_as_typed(spec)](const World& world, const Workers& workers) {
    return make_proxy(library, world, {sense_bit, static_cast<std::uint32_t>(workers.threads()), options});
  };
  return {make, exact ? Claim::kExact : Claim::kApproximate};
}

}  // namespace sensebench::plugin
