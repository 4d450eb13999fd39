#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/settings/field.hpp"
#include "bench/settings/setting.hpp"

namespace sensebench {

/// Permission to run a plug-in. Only a spec typed on the command line gets it, so that no file can run code.
struct PluginPermit {
  double time_limit_s = 10;  ///< For each call.
};

/// A name with options, as strategies, schedules and generated levels are written: `ray-fan:rays=32:rows=3`.
struct Spec {
  std::string text;  ///< As the user gave it.
  std::string name;
  Setting options;
  std::optional<PluginPermit> permit;

  /// `origin` is where the text was written, for messages.
  static Spec parse(std::string_view text, const std::string& origin);

  /// For reading the options; the result points into this object.
  Fields fields() const { return Fields(Field(options, name)); }
};

/// A spec's name and then its options, as they were typed. The colon of a drive, as in `C:\game\sensor.dll`, parts
/// nothing.
std::vector<std::string> spec_parts(std::string_view text);
/// Of the first part, with its spaces.
std::size_t spec_part_length(std::string_view text);

}  // namespace sensebench
