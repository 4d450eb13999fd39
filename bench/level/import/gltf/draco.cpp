#include <algorithm>
#include <array>

#include <draco/compression/decode.h>

#include "bench/level/import/gltf/document.hpp"

namespace sensebench::gltf {

RawLevel read_draco_primitive(const Document& document, const json& extension) {
  const std::string_view bytes = document.view_bytes(index_of(member(extension, "bufferView")));
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  draco::Mesh decoded;
  if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &decoded).ok()) refuse("its Draco data is damaged");
  require_level_fits(decoded.num_faces(), decoded.num_points());

  const int id = index_of(member(extension, "attributes", "POSITION"));
  const draco::PointAttribute* positions = decoded.GetAttributeByUniqueId(static_cast<std::uint32_t>(id));
  if (positions == nullptr) refuse("its Draco data has no positions");

  RawLevel mesh;
  for (draco::PointIndex point(0); point < decoded.num_points(); ++point) {
    const draco::AttributeValueIndex value = positions->mapped_index(point);
    std::array<double, 3> xyz{};
    if (value.value() >= positions->size() || !positions->ConvertValue(value, 3, xyz.data())) {
      refuse("its Draco data has a bad position");
    }
    mesh.vertices.push_back({xyz[0], xyz[1], xyz[2]});
  }
  for (draco::FaceIndex face(0); face < decoded.num_faces(); ++face) {
    const auto& [a, b, c] = decoded.face(face);
    if (std::max({a, b, c}) >= decoded.num_points()) refuse("its Draco data has a bad index");
    mesh.triangles.push_back({{a.value(), b.value(), c.value()}});
  }
  return mesh;
}

}  // namespace sensebench::gltf
