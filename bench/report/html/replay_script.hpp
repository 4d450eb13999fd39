#pragma once

#include <string_view>

#include "bench/report/html/html.hpp"

namespace sensebench::page {

/// A script of the page's own. An empty one gives no markup.
struct Script {
  std::string_view text;
  std::string_view sha256;  ///< Of the text, in hexadecimal.

  Html element() const;
  /// What to add to the Content-Security-Policy, so that this script may run and no other.
  Html policy() const;
};

/// replay.js, as the build embeds it.
Script replay_script();

}  // namespace sensebench::page
