#include <string_view>

#include <gmock/gmock.h>

#include "bench/level/import/assimp_import.hpp"
#include "tests/support/child.hpp"

int main(int argc, char** argv) {
  using namespace sensebench;
  if (argc == 3 && argv[1] == kAssimpCommand) {
    serve_assimp(argv[2]);
    return 0;
  }
  if (argc >= 3 && argv[1] == test::kChildCommand) return test::act_as_child(argv[2], {argv + 3, argv + argc});
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
