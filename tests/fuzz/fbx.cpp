// Needs: bench/level/import/{engine_names,fbx/*}.cpp -lz
// Needs: bench/text/{files,names,text}.cpp core/base/words.cpp -licuuc

#include "bench/level/import/fbx/models.hpp"
#include "tests/fuzz/targets.hpp"

namespace sensebench {

void fuzz::fbx(std::string_view bytes) { sensebench::fbx::read_models(bytes); }

}  // namespace sensebench
