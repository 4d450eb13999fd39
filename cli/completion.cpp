#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "bench/scenario/built_in.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/sensors/registry.hpp"
#include "bench/sensors/schedules.hpp"
#include "bench/text/names.hpp"
#include "cli/command.hpp"

namespace sensebench {
namespace {

/// What may be typed as a flag's value, or as an operand.
struct Offer {
  std::string words;  ///< Each after a space.
  bool files = false;

  void add(std::string_view word) { words.append(" ").append(word); }
};

/// Reads the value's placeholder in the help: a word in lower case is a literal, and one in capitals is a kind of
/// value.
Offer offer_for(std::string_view flag, std::string_view value) {
  Offer offer;
  for (const std::string& word : split(value, '|')) {
    if (!word.empty() && std::ranges::all_of(word, [](unsigned char c) { return std::islower(c) != 0; }))
      offer.add(word);
  }
  offer.files = matches("*FILE*", value) || matches("*DIR*", value) || matches("*PATH*", value);
  if (matches("*SCENARIO*", value) || matches("*SUITE*", value)) {
    for (const BuiltInFile& file : built_in_files()) {
      if (file.folder != "conformance") offer.add(file.name);
    }
    offer.files = true;
  }
  for (const StrategyEntry& entry : strategy_registry()) {
    if (flag != fmt::format("--{}", name_of(entry.sense))) continue;
    offer.add(entry.name);
    offer.files = true;  // A plug-in.
  }
  if (flag == "--schedule") {
    for (const ScheduleEntry& entry : schedule_registry()) offer.add(entry.name);
  }
  if (flag == "--level" || matches("*LEVEL*", value)) {
    for (const std::string& name : generator_names()) offer.add(name);
  }
  return offer;
}

/// In single quotes, in the way that all three shells read alike.
std::string script_word(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' || c == '\\' ? fmt::format("'\\{}'", c) : std::string(1, c);
  return word + "'";
}

/// Sets `words` and `files` from `command`, `previous` and `current`; the same in bash and zsh.
std::string completion_cases(const std::vector<Command>& commands) {
  const auto line = [](const std::string& pattern, const Offer& offer) {
    return fmt::format("    {}) offer={}{} ;;\n", pattern, script_word(trimmed(offer.words)),
                       offer.files ? " files=1" : "");
  };
  std::string cases = "  case \"$command $previous $current\" in\n";
  Offer names;
  for (const Command& command : commands) {
    names.add(command.name);
    Offer flags;
    for (const Flag& flag : command.flags) {
      flags.add(flag.name);
      if (flag.value.empty()) continue;
      cases += line(fmt::format("'{} {} '*", command.name, flag.name), offer_for(flag.name, flag.value));
    }
    flags.add("--help");
    cases += line(fmt::format("'{} '*' -'*", command.name), flags);
    cases += line(fmt::format("'{} '*", command.name), offer_for("", command.operands));
  }
  return cases + line("'help help '*", names) + line("' '*", {names.words + " help --help --version"}) + "  esac\n";
}

}  // namespace

std::string bash_completion(const std::vector<Command>& commands) {
  return fmt::format(R"sh(_sensebench() {{
  local command= previous=$3 current=$2 offer= files= listed=
  ((COMP_CWORD > 1)) && command=${{COMP_WORDS[1]}}
{}  [[ $current == *,* ]] && listed=${{current%,*}},
  mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$offer" -- "${{current##*,}}")
  if [[ $files ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -P "$listed" -f -- "${{current##*,}}")
  fi
}}
complete -F _sensebench sensebench
)sh",
                     completion_cases(commands));
}

std::string zsh_completion(const std::vector<Command>& commands) {
  return fmt::format(R"sh(#compdef sensebench
  local command= previous=$words[CURRENT-1] current=$PREFIX offer= files=
  ((CURRENT > 2)) && command=$words[2]
{}  compset -P '*,'
  compadd -- ${{=offer}}
  [[ -n $files ]] && _files
  return 0
)sh",
                     completion_cases(commands));
}

std::string fish_completion(const std::vector<Command>& commands) {
  const auto values = [](const Offer& offer) {
    return fmt::format("{} -a {}", offer.files ? "-F" : "-f", script_word(trimmed(offer.words)));
  };
  std::string script = "complete -c sensebench -f\n";
  for (const Command& command : commands) {
    script += fmt::format("complete -c sensebench -n __fish_use_subcommand -a {} -d {}\n", command.name,
                          script_word(command.summary));
    const std::string within = fmt::format("complete -c sensebench -n '__fish_seen_subcommand_from {}'", command.name);
    script += fmt::format("{} {}\n", within, values(offer_for("", command.operands)));
    for (const Flag& flag : command.flags) {
      script += fmt::format("{} -l {} -d {}{}\n", within, flag.name.substr(2), script_word(flag.help),
                            flag.value.empty() ? "" : " -r " + values(offer_for(flag.name, flag.value)));
    }
  }
  return script;
}

}  // namespace sensebench
