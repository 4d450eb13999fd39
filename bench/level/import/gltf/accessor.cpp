#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include <fmt/format.h>

#include "bench/level/import/gltf/document.hpp"

namespace sensebench::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they are");

/// The values of `componentType`, which are OpenGL's.
constexpr int kByte = 5120;
constexpr int kUnsignedByte = 5121;
constexpr int kShort = 5122;
constexpr int kUnsignedShort = 5123;
constexpr int kInt = 5124;
constexpr int kUnsignedInt = 5125;
constexpr int kFloat = 5126;

template <typename T>
double stored_number(const char* bytes, bool normalized) {
  T value = 0;
  std::memcpy(&value, bytes, sizeof value);
  const auto number = static_cast<double>(value);
  return normalized ? std::max(number / static_cast<double>(std::numeric_limits<T>::max()), -1.0) : number;
}

double stored_number(const char* bytes, int type, bool normalized) {
  switch (type) {
    case kByte: return stored_number<std::int8_t>(bytes, normalized);
    case kUnsignedByte: return stored_number<std::uint8_t>(bytes, normalized);
    case kShort: return stored_number<std::int16_t>(bytes, normalized);
    case kUnsignedShort: return stored_number<std::uint16_t>(bytes, normalized);
    case kInt: return stored_number<std::int32_t>(bytes, normalized);
    case kUnsignedInt: return stored_number<std::uint32_t>(bytes, normalized);
    default: return stored_number<float>(bytes, false);
  }
}

std::size_t bytes_of_component(int type, int accessor) {
  if (type < kByte || type > kFloat) {
    refuse(fmt::format("accessor {} has the unknown component type {}", accessor, type));
  }
  return type < kShort ? 1 : (type < kInt ? 2 : 4);
}

}  // namespace

Accessor::Accessor(const Document& document, int index, std::size_t components) {
  const json& source = document.item("accessors", index, "accessor");
  const std::string shape = components == 1 ? "SCALAR" : (components == 16 ? "MAT4" : fmt::format("VEC{}", components));
  if (source.at("type") != shape) {
    refuse(
        fmt::format("accessor {} does not have the {} numbers an element that its use calls for", index, components));
  }
  size_ = source.at("count");
  type_ = index_of(source.at("componentType"));
  normalized_ = member(source, "normalized") == true;
  component_bytes_ = bytes_of_component(type_, index);
  const std::size_t element_bytes = components * component_bytes_;

  // load_document() holds counts, offsets and strides to 31 bits, so nothing here overflows.
  const auto elements = [&](const json& place, std::size_t count, std::size_t stride, std::size_t size) {
    const int view = place.at("bufferView");
    const std::size_t offset = place.value("byteOffset", 0U);
    const std::string_view bytes = document.view_bytes(view);
    if (offset + (count == 0 ? 0 : (count - 1) * stride + size) > bytes.size()) {
      refuse(fmt::format("accessor {} runs past the end of buffer view {}", index, view));
    }
    return bytes.data() + offset;
  };
  if (source.contains("bufferView")) {
    stride_ = document.item("bufferViews", source["bufferView"], "buffer view").value("byteStride", 0U);
    if (stride_ % 4 != 0 || stride_ > 252) refuse(fmt::format("accessor {} has a stride of {} bytes", index, stride_));
    if (stride_ == 0) stride_ = element_bytes;
    if (stride_ < element_bytes) refuse(fmt::format("the elements of accessor {} overlap", index));
    first_ = elements(source, size_, stride_, element_bytes);
  }
  // Elements that are stored nowhere are zero. They cost the file nothing, so it could ask for any number.
  constexpr std::size_t kMostUnstored = 1024;
  const json& sparse = member(source, "sparse");
  const std::size_t count = sparse.is_null() ? 0 : sparse.at("count").get<std::size_t>();
  if (first_ == nullptr && size_ > count + kMostUnstored)
    refuse(fmt::format("accessor {} has no data for {} of its elements", index, size_ - count));
  if (sparse.is_null()) return;

  const int index_type = index_of(sparse.at("indices").at("componentType"));
  const std::size_t index_bytes = bytes_of_component(index_type, index);
  const char* first_index = elements(sparse.at("indices"), count, index_bytes, index_bytes);
  const char* first_value = elements(sparse.at("values"), count, element_bytes, element_bytes);
  for (std::size_t at = 0; at < count; ++at) {
    const double element = stored_number(first_index + at * index_bytes, index_type, false);
    const bool exists = element >= 0 && element < static_cast<double>(size_);
    if (!exists) refuse(fmt::format("sparse accessor {} sets element {} of {}", index, element, size_));
    sparse_[static_cast<std::size_t>(element)] = first_value + at * element_bytes;
  }
}

double Accessor::number(std::size_t element, std::size_t component) const {
  const auto replaced = sparse_.find(element);
  if (replaced == sparse_.end() && first_ == nullptr) return 0;
  const char* bytes = replaced == sparse_.end() ? first_ + element * stride_ : replaced->second;
  return stored_number(bytes + component * component_bytes_, type_, normalized_);
}

}  // namespace sensebench::gltf
