#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What engines and editors read from the name of an object or a material. Letter case never matters.

namespace sensebench {

struct EngineName {
  enum class Use : std::uint8_t {
    kDrawn,
    kDrawnCollider,  ///< Godot's -col and -convcol.
    kCollider,       ///< Unreal's UCX_, UBX_, UCP_ and USP_; Godot's -colonly and -convcolonly.
    kNotImported,    ///< Godot's -noimp.
    kNotSolid,       ///< Godot's -navmesh and -occonly.
  };

  Use use = Use::kDrawn;
  int detail = -1;   ///< The N of _LODN, or -1.
  std::string stem;  ///< The name without those marks: "Wall.001" for "Wall_LOD1.001" and "Wall-col.001".
};

EngineName parse_engine_name(std::string_view name);

/// The stems that the drawn mesh of a collider with this stem may have, the likeliest first. Unreal numbers a mesh's
/// hulls, as in UCX_Wall_01, and Blender numbers copies, as in UCX_Wall.001.
std::vector<std::string> drawn_stems(const std::string& collider_stem);

/// Whether it is the texture of a trigger, clip, hint or sky brush in a Quake-style editor, in any folder.
bool is_tool_texture(std::string_view material);

/// Whether it is named after the class of a trigger brush, such as trigger_once.
bool is_trigger_entity(std::string_view name);

}  // namespace sensebench
