#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace sensebench {

struct Invocation {
  const Command* command = nullptr;  ///< Null if the help or the version was asked for, and has been printed.
  Arguments arguments;
};

/// Throws an Error for bad usage.
Invocation parse_command_line(const std::vector<Command>& commands, std::vector<std::string> words, Console& console);

}  // namespace sensebench
