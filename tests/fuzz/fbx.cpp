// Needs: bench/input/{engine_names,files,names,text}.cpp -licuuc
// Needs: bench/input/fbx/*.cpp -lz

#include "bench/level/import/fbx/models.hpp"
#include "tests/fuzz/targets.hpp"

namespace sensebench {

void fuzz::fbx(std::string_view bytes) { sensebench::fbx::read_models(bytes); }

}  // namespace sensebench
