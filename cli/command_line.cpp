// The one file that knows CLI11.

#include "cli/command_line.hpp"

#include <algorithm>
#include <utility>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "bench/results/provenance.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

std::string overview(const std::vector<Command>& commands) {
  std::string text =
      "sensebench times and judges the sight and hearing of game characters.\n\n"
      "Usage: sensebench COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Command& command : commands) text += fmt::format("  {:<10}{}\n", command.name, command.summary);
  return text +
         "\n`sensebench COMMAND --help` lists a command's options.\n"
         "Exit codes: 0 all checks hold; 1 a check failed; 2 bad usage or input; 3 inconclusive, with --strict.\n";
}

const Command& find_command(const std::vector<Command>& commands, const std::string& name) {
  const auto found = std::ranges::find(commands, name, &Command::name);
  if (found != commands.end()) return *found;
  if (name.starts_with('-')) throw Error(fmt::format("a command comes first, as in `sensebench run {}`", name));
  std::vector<std::string> names;
  names.reserve(commands.size());
  for (const Command& command : commands) names.push_back(command.name);
  throw Error(fmt::format("there is no command '{}'; {}", name, suggest(name, names)));
}

[[noreturn]] void reject_flag(const Command& command, const std::string& word) {
  std::vector<std::string> names;
  names.reserve(command.flags.size());
  for (const Flag& flag : command.flags) names.push_back(flag.name.substr(2));
  const std::string typed = split(word, '=').front();
  const auto near = nearest_name(typed.substr(std::min(typed.find_first_not_of('-'), typed.size())), names);
  throw Error(fmt::format("{} has no flag {}; {}", command.name, typed,
                          near ? fmt::format("did you mean --{}?", *near)
                               : fmt::format("`sensebench {} --help` lists them", command.name)));
}

void check_operands(const Command& command, const std::vector<std::string>& operands) {
  const std::vector<std::string> wanted =
      command.operands.empty() ? std::vector<std::string>{} : split(command.operands, ' ');
  const std::string usage = std::string(trimmed(fmt::format("sensebench {} {}", command.name, command.operands)));
  if (operands.size() < wanted.size() && !wanted[operands.size()].starts_with('[')) {
    throw Error(fmt::format("{} is missing; write `{}`", wanted[operands.size()], usage));
  }
  if (operands.size() > wanted.size() && command.operands.find("...") == std::string::npos) {
    throw Error(fmt::format("'{}' is one word too many for `{}`; join a list with commas and no spaces",
                            operands.back(), usage));
  }
}

}  // namespace

Invocation parse_command_line(const std::vector<Command>& commands, std::vector<std::string> words, Console& console) {
  if (words.empty())
    throw Error("name a command: `sensebench run` compares the strategies, and `sensebench --help` lists the others");
  if (words.front() == "help" && words.size() > 1) words = {words[1], "--help"};
  if (words.front() == "--help" || words.front() == "-h" || words.front() == "help") {
    console.data(overview(commands));
    return {};
  }
  if (words.front() == "--version") {
    console.data(fmt::format("sensebench {} ({})\n", provenance().version, provenance().commit));
    return {};
  }

  const Command& command = find_command(commands, words.front());
  CLI::App app(command.summary, "sensebench " + command.name);
  app.allow_extras()->footer(command.footer)->get_formatter()->column_width(32);
  for (const Flag& flag : command.flags) {
    CLI::Option* option = flag.value.empty()
                              ? app.add_flag(flag.name, flag.help)->disable_flag_override()
                              : app.add_option(flag.name, flag.help)->type_size(flag.count)->option_text(flag.value);
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend() - 1));
  } catch (const CLI::CallForHelp&) {
    std::string help = app.help();
    if (const std::size_t at = help.find("[OPTIONS]"); at != std::string::npos && !command.operands.empty()) {
      help.insert(at, command.operands + " ");
    }
    console.data(help);
    return {};
  } catch (const CLI::ParseError& error) {
    for (const Flag& flag : command.flags) {
      if (flag.value.empty() || error.get_name() != "ArgumentMismatch") continue;
      if (!std::string_view(error.what()).starts_with(std::string(flag.name) + ":")) continue;
      throw Error(fmt::format("{0} lacks a value; write {0} {1}", flag.name, flag.value));
    }
    throw Error(fmt::format("{}; see `sensebench {} --help`", error.what(), command.name));
  }

  Invocation invocation{.command = &command};
  bool flags_over = false;
  for (const std::string& word : app.remaining()) {
    if (word == "--" && !std::exchange(flags_over, true)) continue;
    if (!flags_over && word.size() > 1 && word.starts_with('-')) reject_flag(command, word);
    invocation.arguments.operands.push_back(word);
  }
  check_operands(command, invocation.arguments.operands);
  for (const Flag& flag : command.flags) {
    const std::vector<std::string>& values = app.get_option(flag.name)->results();
    if (values.empty()) continue;
    // CLI11 takes the next word for the value, even when it is plainly the next flag.
    if (std::ranges::any_of(values, [](const std::string& value) { return value.starts_with("--"); })) {
      throw Error(fmt::format("{0} needs a value; write {0} {1}", flag.name, flag.value));
    }
    invocation.arguments.given[flag.name] = values;
  }
  return invocation;
}

}  // namespace sensebench
