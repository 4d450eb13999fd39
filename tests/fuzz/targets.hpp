#pragma once

#include <array>
#include <stdexcept>
#include <string_view>

// A target feeds one input to a parser, and checks what comes out. It may throw an Error, which is a clean refusal;
// any other exception is a finding.
//
// To add the target NAME: write tests/fuzz/NAME.cpp, with "// Needs:" lines that list the sources and libraries for
// scripts/fuzz; list it below; and put inputs into tests/fuzz/corpus/NAME, named good-* if the parser must take them
// and bad-* if it must refuse them.

namespace sensebench::fuzz {

void cache(std::string_view bytes);
void detour(std::string_view bytes);
void fbx(std::string_view bytes);
void gltf(std::string_view bytes);
void obj(std::string_view bytes);
void ply(std::string_view bytes);
void scenario(std::string_view bytes);
void table(std::string_view bytes);
void text(std::string_view bytes);
void trace(std::string_view bytes);

struct Target {
  std::string_view name;
  void (*run)(std::string_view bytes);
};

// clang-format off
inline constexpr std::array kTargets{
    Target{"cache", cache},
    Target{"detour", detour},
    Target{"fbx", fbx},
    Target{"gltf", gltf},
    Target{"obj", obj},
    Target{"ply", ply},
    Target{"scenario", scenario},
    Target{"table", table},
    Target{"text", text},
    Target{"trace", trace},
};
// clang-format on

inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

}  // namespace sensebench::fuzz
