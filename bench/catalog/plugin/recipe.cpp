#include "bench/catalog/plugin/recipe.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include "bench/catalog/plugin/proxy.hpp"
#include "bench/input/names.hpp"
#include "core/model/sensebench_plugin.h"

namespace sensebench::plugin {
namespace {

void check_may_load(Sense sense, const Spelling& spelling) {
  const std::string& origin = spelling.options.origin;
  if (!spelling.permit) {
    throw Error(
        fmt::format("{}: {} is a plug-in, and only one that is named on the command line is loaded; if you "
                    "trust it, pass it after --{}",
                    origin, spelling.name, name_of(sense)));
  }
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(spelling.name, ignored)) {
    throw Error(
        fmt::format("{}: there is no file {}; give the path of the plug-in's shared library", origin, spelling.name));
  }
}

/// The values go to the plug-in as they were typed, not as TOML reads them.
std::vector<Option> options_as_typed(const Spelling& spelling) {
  const std::vector<std::string> parts = split(spelling.text, ':');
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

Recipe recipe_for(Sense sense, const Spelling& spelling) {
  check_may_load(sense, spelling);
  const auto library = std::make_shared<Library>(Library{spelling.name, spelling.permit->time_limit_s});
  const std::uint32_t sense_bit = sense == Sense::kSight ? SB_SIGHT : SB_HEARING;
  bool exact = false;
  if (const std::optional<Description> description = describe_library(library)) {
    if ((description->senses & sense_bit) == 0) {
      throw Error(fmt::format("{}: the plug-in {} has no {}; name it for its own sense, or add to its SbPlugin.senses",
                              spelling.options.origin, spelling.name, name_of(sense)));
    }
    exact = (description->exact & sense_bit) != 0;
    Fields options = spelling.fields();
    options.read("exact", exact);
    for (const std::string& name : split(description->options, ',')) {
      if (!name.empty()) options[name];
    }
    options.finish();
  }
  const auto make = [=, options = options_as_typed(spelling)](const World& world, const Workers& workers) {
    return make_proxy(library, world, {sense_bit, static_cast<std::uint32_t>(workers.threads()), options});
  };
  return {make, exact ? Claim::kExact : Claim::kApproximate};
}

}  // namespace sensebench::plugin
