// PLY is parsed by hand because Assimp does not notice that a file is cut short, and a check for that is already a
// parser.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "bench/level/import/formats.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

[[noreturn]] void refuse_ply(std::string_view fault) { throw Error(fmt::format("{}; export the level again", fault)); }

struct PlyType {
  std::string_view name;
  std::string_view sized_name;
  std::size_t bytes = 0;
};

struct PlyProperty {
  std::string_view name;
  PlyType type;
  std::optional<PlyType> list_size;
};

struct PlyElement {
  std::string_view name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties;
};

PlyType ply_type_named(std::string_view name) {
  constexpr std::array<PlyType, 8> kTypes = {{{"char", "int8", 1},
                                              {"uchar", "uint8", 1},
                                              {"short", "int16", 2},
                                              {"ushort", "uint16", 2},
                                              {"int", "int32", 4},
                                              {"uint", "uint32", 4},
                                              {"float", "float32", 4},
                                              {"double", "float64", 8}}};
  for (const PlyType& type : kTypes) {
    if (name == type.name || name == type.sized_name) return type;
  }
  refuse_ply(fmt::format("its header has the unknown type '{:.40}'", name));
}

/// `value` as a count or an index, which must be below `limit`.
std::size_t ply_whole_number(double value, std::size_t limit, std::string_view what) {
  if (value >= 0 && value < static_cast<double>(limit) && value == std::floor(value))
    return static_cast<std::size_t>(value);
  refuse_ply(fmt::format("{} is {}, not a whole number below {}", what, value, limit));
}

/// The header of a file, and then its numbers, from text or binary.
class PlyStream {
 public:
  explicit PlyStream(std::string_view bytes) : rest_(bytes) {}

  std::vector<PlyElement> header() {
    if (const std::string_view magic = word(); !magic.ends_with("ply") && !magic.ends_with("PLY"))
      refuse_ply("it is not PLY");
    std::vector<PlyElement> elements;
    for (std::string_view keyword = word(); keyword != "end_header"; keyword = word()) {
      if (keyword == "format") {
        const std::string_view format = word();
        if (format != "ascii") order_ = format == "binary_big_endian" ? std::endian::big : std::endian::little;
      } else if (keyword == "element") {
        const std::string_view name = word();
        elements.push_back({name, ply_whole_number(text_number(), kMaxLevelFileBytes, "the count of an element")});
      } else if (keyword == "property" && !elements.empty()) {
        elements.back().properties.push_back(property());
      }
      skip_line();
    }
    skip_line();
    return elements;
  }

  double number(const PlyType& type) {
    if (!order_) return text_number();
    const std::string_view bytes = take(type.bytes);
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < type.bytes; ++at) {
      bits = bits << 8U | static_cast<unsigned char>(bytes[order_ == std::endian::big ? at : type.bytes - 1 - at]);
    }
    if (type.name == "double") return std::bit_cast<double>(bits);
    if (type.name == "float") return widen(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    const std::uint64_t sign = type.name.starts_with('u') ? 0 : std::uint64_t{1} << (8 * type.bytes - 1);
    return static_cast<double>(bits ^ sign) - static_cast<double>(sign);
  }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size() || rest_.empty()) refuse_ply("the file is cut short");
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }
  std::string_view word() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return take(std::min(rest_.find_first_of(" \t\r\n"), rest_.size()));
  }
  void skip_line() { rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size() - 1) + 1); }
  /// A bad number matters only where it is used, which it is not in a normal or a colour.
  double text_number() { return parse_number(word()).value_or(std::numeric_limits<double>::quiet_NaN()); }

  PlyProperty property() {
    PlyProperty found;
    std::string_view type = word();
    if (type == "list") {
      found.list_size = ply_type_named(word());
      type = word();
    }
    found.type = ply_type_named(type);
    found.name = word();
    return found;
  }

  std::string_view rest_;
  std::optional<std::endian> order_;  ///< None for text.
};

void read_ply_row(PlyStream& stream, const PlyElement& element, RawLevelBuilder& builder) {
  std::array<double, 3> xyz{};
  std::vector<std::uint32_t> corners;
  for (const PlyProperty& property : element.properties) {
    if (!property.list_size) {
      const double value = stream.number(property.type);
      if (property.name == "x" || property.name == "y" || property.name == "z") {
        xyz[static_cast<std::size_t>(property.name[0] - 'x')] = value;
      }
      continue;
    }
    const bool indices = element.name == "face" && property.name.starts_with("vertex_ind");
    const std::size_t size =
        ply_whole_number(stream.number(*property.list_size), kMaxLevelVertices, "the size of a list");
    for (std::size_t at = 0; at < size; ++at) {
      const double value = stream.number(property.type);
      if (indices)
        corners.push_back(
            static_cast<std::uint32_t>(ply_whole_number(value, builder.vertex_count(), "a vertex index")));
    }
  }
  if (element.name == "vertex") builder.vertex({xyz[0], xyz[1], xyz[2]});
  if (corners.size() >= 3) {
    builder.face(corners);
  } else if (!corners.empty() || element.name == "edge") {
    builder.skip_lines_and_points(1);
  }
}

}  // namespace

RawLevel parse_ply(std::string_view bytes, std::string_view name) try {
  PlyStream stream(bytes);
  RawLevelBuilder builder;
  builder.group(builder.node({.name = "default"}), "default", "");
  for (const PlyElement& element : stream.header()) {
    if (element.name == "tristrips") throw Error("triangle strips cannot be read from PLY; export plain faces");
    require_level_fits(element.name == "face" ? element.count : 0, element.name == "vertex" ? element.count : 0);
    for (std::size_t row = 0; row < element.count && !element.properties.empty(); ++row) {
      try {
        read_ply_row(stream, element, builder);
      } catch (const Error& error) {
        throw Error(fmt::format("{:.40} {} of {}: {}", element.name, row + 1, element.count, error.what()));
      }
    }
  }
  RawLevel level = std::move(builder).build();
  if (level.triangles.empty()) level.lines_and_points += level.vertices.size();  // A point cloud.
  return level;
} catch (const Error& error) {
  throw Error(fmt::format("{}: {}", name, error.what()));
}

}  // namespace sensebench
