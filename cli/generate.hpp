#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

// What is written from the table of commands, so that it never falls behind them.

namespace sensebench {

std::string man_page(const std::vector<Command>& commands);

std::string bash_completion(const std::vector<Command>& commands);
std::string zsh_completion(const std::vector<Command>& commands);
std::string fish_completion(const std::vector<Command>& commands);

}  // namespace sensebench
