#include <exception>
#include <new>
#include <string>
#include <vector>

#include "bench/sensors/plugin/server.hpp"
#include "bench/system/large_pages.hpp"
#include "bench/system/system.hpp"
#include "cli/command.hpp"
#include "cli/command_line.hpp"

namespace sensebench {

std::vector<Command> all_commands() {
  return {
      run_command(),   budget_command(),   gate_command(),     validate_command(), probe_command(),
      judge_command(), simulate_command(), explain_command(),  report_command(),   inspect_command(),
      init_command(),  list_command(),     generate_command(),
  };
}

}  // namespace sensebench

int main(int argc, char** argv) {
  using namespace sensebench;
  report_write_limits_as_errors();
  use_large_pages();
  Console console;
  try {
    if (argc == 3 && argv[1] == plugin::kServeCommand) {
      plugin::serve(argv[2]);
      return static_cast<int>(Exit::kPassed);
    }
    const std::vector<Command> commands = all_commands();
    const Invocation invocation = parse_command_line(commands, {argv + 1, argv + argc}, console);
    if (invocation.command == nullptr) return static_cast<int>(Exit::kPassed);
    if (invocation.arguments.has("--quiet")) console.be_quiet();
    return static_cast<int>(invocation.command->run(invocation.arguments, console));
  } catch (const std::bad_alloc&) {
    console.error("out of memory; try fewer agents, or a clip box");
  } catch (const std::exception& error) {
    console.error(error.what());
  }
  return static_cast<int>(Exit::kBadInput);
}
