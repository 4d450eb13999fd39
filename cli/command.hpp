#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/report/terminal/console.hpp"

namespace sensebench {

enum class Exit : std::uint8_t {
  kPassed = 0,
  kFailed = 1,        ///< A check did not hold.
  kBadInput = 2,      ///< Or an I/O error, or nothing was judged.
  kInconclusive = 3,  ///< Only with --strict.
};

struct Flag {
  std::string name;   ///< With its dashes.
  std::string value;  ///< Its value's placeholder in the help; empty for a switch.
  std::string help;
  int count = 1;  ///< Of the values after it.
};
using Flags = std::vector<Flag>;

inline Flags operator+(Flags first, const Flags& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Flags without(Flags flags, const std::vector<std::string_view>& names) {
  std::erase_if(flags, [&](const Flag& flag) { return std::ranges::count(names, flag.name) > 0; });
  return flags;
}

/// What was typed after a command's name.
struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>, std::less<>> given;  ///< By flag, with every use in order.

  bool has(std::string_view flag) const { return given.contains(flag); }
  std::vector<std::string> all(std::string_view flag) const {
    return has(flag) ? given.find(flag)->second : std::vector<std::string>{};
  }
  /// The last use wins.
  std::optional<std::string> value(std::string_view flag) const {
    return has(flag) ? std::optional(all(flag).back()) : std::nullopt;
  }
};

struct Command {
  std::string name;
  std::string summary;
  std::string operands;  ///< As in a usage line: "[SCENARIO]", "DIR ID" or "DIR...".
  Flags flags;
  Exit (*run)(const Arguments&, Console&);
  std::string footer;  ///< More help, after the flags.
};

/// Parses the words after the program's name, and runs their command. Throws an Error for bad usage.
Exit run_command_line(std::vector<std::string> words, Console& console);

/// Every command, in the order of the help. Each is defined in a file of its name.
std::vector<Command> all_commands();
Command run_command();
Command budget_command();
Command gate_command();
Command validate_command();
Command probe_command();
Command judge_command();
Command fit_command();
Command scan_command();
Command simulate_command();
Command explain_command();
Command report_command();
Command inspect_command();
Command init_command();
Command list_command();
Command generate_command();

std::string man_page(const std::vector<Command>& commands);

std::string bash_completion(const std::vector<Command>& commands);
std::string zsh_completion(const std::vector<Command>& commands);
std::string fish_completion(const std::vector<Command>& commands);

}  // namespace sensebench
