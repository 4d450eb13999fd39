// The one file that knows CLI11.

#include <algorithm>
#include <iterator>
#include <span>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "bench/results/provenance.hpp"
#include "bench/text/names.hpp"
#include "cli/command.hpp"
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

[[noreturn]] void reject_command(const std::vector<Command>& commands, const std::string& name) {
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

/// `literal` are the words after `--`, which are operands even if they look like flags.
Arguments arguments_of(const Command& command, const CLI::App& parsed, std::span<const std::string> literal) {
  Arguments arguments{.operands = parsed.remaining()};
  for (const std::string& word : arguments.operands) {
    if (word.size() > 1 && word.starts_with('-')) reject_flag(command, word);
  }
  arguments.operands.insert(arguments.operands.end(), literal.begin(), literal.end());
  check_operands(command, arguments.operands);
  for (const Flag& flag : command.flags) {
    const std::vector<std::string>& values = parsed.get_option(flag.name)->results();
    // CLI11 takes the next word for the value, even when it is plainly the next flag.
    if (std::ranges::any_of(values, [](const std::string& value) { return value.starts_with("--"); }))
      throw Error(fmt::format("{0} needs a value; write {0} {1}", flag.name, flag.value));
    if (!values.empty()) arguments.given[flag.name] = values;
  }
  return arguments;
}

CLI::App* add_subcommand(CLI::App& app, const Command& command) {
  CLI::App* subcommand = app.add_subcommand(command.name, command.summary)->allow_extras()->footer(command.footer);
  for (const Flag& flag : command.flags) {
    CLI::Option* option =
        flag.value.empty()
            ? subcommand->add_flag(flag.name, flag.help)->disable_flag_override()
            : subcommand->add_option(flag.name, flag.help)->type_size(flag.count)->option_text(flag.value);
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  return subcommand;
}

}  // namespace

std::vector<Command> all_commands() {
  return {
      run_command(),    budget_command(),  gate_command(), validate_command(), probe_command(),
      judge_command(),  fit_command(),     scan_command(), simulate_command(), explain_command(),
      report_command(), inspect_command(), init_command(), list_command(),     generate_command(),
  };
}

Exit run_command_line(std::vector<std::string> words, Console& console) {
  const std::vector<Command> commands = all_commands();
  if (words.empty())
    throw Error("name a command: `sensebench run` compares the strategies, and `sensebench --help` lists the others");
  if (words.front() == "help" && words.size() > 1) words = {words[1], "--help"};
  const std::string& name = words.front();
  if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
    console.data(name == "--version" ? fmt::format("sensebench {} ({})\n", provenance().version, provenance().commit)
                                     : overview(commands));
    return Exit::kPassed;
  }
  const auto named = std::ranges::find(commands, name, &Command::name);
  if (named == commands.end()) reject_command(commands, name);

  // At `--`, CLI11 would leave the subcommand, so it sees only the words before that.
  const auto dashes = std::ranges::find(words, "--");
  const std::vector<std::string> literal(dashes == words.end() ? dashes : dashes + 1, words.end());
  Exit exit = Exit::kPassed;
  CLI::App app("", "sensebench");
  app.require_subcommand(1)->get_formatter()->column_width(32);
  for (const Command& command : commands) {
    CLI::App* subcommand = add_subcommand(app, command);
    subcommand->callback([&, subcommand] {
      const Arguments arguments = arguments_of(command, *subcommand, literal);
      if (arguments.has("--quiet")) console.be_quiet();
      exit = command.run(arguments, console);
    });
  }
  try {
    app.parse(std::vector<std::string>(std::make_reverse_iterator(dashes), words.rend()));
  } catch (const CLI::CallForHelp&) {
    std::string help = app.help();
    if (const std::size_t at = help.find("[OPTIONS]"); at != std::string::npos && !named->operands.empty())
      help.insert(at, named->operands + " ");
    console.data(help);
  } catch (const CLI::ParseError& error) {
    for (const Flag& flag : named->flags) {
      if (flag.value.empty() || error.get_name() != "ArgumentMismatch") continue;
      if (!std::string_view(error.what()).starts_with(flag.name + ":")) continue;
      throw Error(fmt::format("{0} lacks a value; write {0} {1}", flag.name, flag.value));
    }
    throw Error(fmt::format("{}; see `sensebench {} --help`", error.what(), name));
  }
  return exit;
}

}  // namespace sensebench
