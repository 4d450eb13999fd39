#include <exception>
#include <new>

#include "bench/level/import/assimp_import.hpp"
#include "bench/sensors/plugin/server.hpp"
#include "bench/system/large_pages.hpp"
#include "bench/system/system.hpp"
#include "cli/command.hpp"

int main(int argc, char** argv) {
  using namespace sensebench;
  prepare_process();
  use_large_pages();
  Console console;
  try {
    if (argc == 3 && argv[1] == plugin::kServeCommand) {
      plugin::serve(argv[2]);
      return static_cast<int>(Exit::kPassed);
    }
    if (argc == 3 && argv[1] == kAssimpCommand) {
      serve_assimp(argv[2]);
      return static_cast<int>(Exit::kPassed);
    }
    return static_cast<int>(run_command_line({argv + 1, argv + argc}, console));
  } catch (const std::bad_alloc&) {
    console.error("out of memory; try fewer agents, or a clip box");
  } catch (const std::exception& error) {
    console.error(error.what());
  }
  return static_cast<int>(Exit::kBadInput);
}
