#include <array>

#include "bench/settings/field.hpp"
#include "cli/command.hpp"

namespace sensebench {
namespace {

Exit print_generated(const Arguments& arguments, Console& console) {
  constexpr std::array kWriters{man_page, bash_completion, zsh_completion, fish_completion};
  const Setting typed = Setting::of_text(arguments.operands.front(), "generate");
  console.data(kWriters[Field(typed, "the format").choice({"man", "bash", "zsh", "fish"})](all_commands()));
  return Exit::kPassed;
}

}  // namespace

Command generate_command() {
  return {.name = "generate",
          .summary = "print the man page, or the completion script for a shell",
          .operands = "man|bash|zsh|fish",
          .run = print_generated};
}

}  // namespace sensebench
