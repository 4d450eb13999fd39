#pragma once

#include <string>
#include <string_view>

#include "bench/input/field.hpp"
#include "bench/input/setting.hpp"

namespace sensebench {

/// A name with options, as strategies, schedules and generated levels are written: `ray-fan:rays=32:rows=3`.
struct Spelling {
  std::string text;  ///< As the user gave it.
  std::string name;
  Setting options;

  /// `origin` is where the text was written, for messages.
  static Spelling parse(std::string_view text, const std::string& origin);

  /// For reading the options; the result points into this object.
  Fields fields() const { return Fields(Field(options, name)); }
};

}  // namespace sensebench
