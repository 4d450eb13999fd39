// Needs: bench/input/{clip,files,level_finish,names,raw_level,text,triangulate}.cpp -licuuc
// Needs: bench/input/{engine_names,group_patterns,level_conventions}.cpp
// Needs: bench/level/import/obj.cpp

#include "tests/fuzz/checks.hpp"

namespace sensebench {

void fuzz::obj(std::string_view bytes) { check_level(parse_obj(bytes, "a.obj")); }

}  // namespace sensebench
