#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <tuple>

#include <fmt/format.h>

#include "bench/level/import/gltf/document.hpp"

namespace sensebench::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they are");

template <typename T>
double stored_number(const unsigned char* bytes, bool normalized) {
  T value = 0;
  std::memcpy(&value, bytes, sizeof value);
  const auto number = static_cast<double>(value);
  return normalized ? std::max(number / static_cast<double>(std::numeric_limits<T>::max()), -1.0) : number;
}

double stored_number(const unsigned char* bytes, int type, bool normalized) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return stored_number<std::int8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return stored_number<std::uint8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return stored_number<std::int16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return stored_number<std::uint16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_INT: return stored_number<std::int32_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return stored_number<std::uint32_t>(bytes, normalized);
    default: return stored_number<float>(bytes, false);
  }
}

std::size_t bytes_of_component(int type, int accessor) {
  if (type < TINYGLTF_COMPONENT_TYPE_BYTE || type > TINYGLTF_COMPONENT_TYPE_FLOAT) {
    refuse(fmt::format("accessor {} has the unknown component type {}", accessor, type));
  }
  return static_cast<std::size_t>(tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(type)));
}

}  // namespace

std::span<const unsigned char> view_bytes(const tinygltf::Model& model, int view) {
  const tinygltf::BufferView& range = item(model.bufferViews, view, "buffer view");
  const std::span<const unsigned char> data = item(model.buffers, range.buffer, "buffer").data;
  if (range.byteOffset + range.byteLength > data.size()) {
    refuse(fmt::format("buffer {} is cut short: it has {} bytes, and buffer view {} needs {}", range.buffer,
                       data.size(), view, range.byteOffset + range.byteLength));
  }
  return data.subspan(range.byteOffset, range.byteLength);
}

Accessor::Accessor(const tinygltf::Model& model, int index, std::size_t components) {
  const tinygltf::Accessor& source = item(model.accessors, index, "accessor");
  const int vector_type = components == 16 ? TINYGLTF_TYPE_MAT4 : static_cast<int>(components);
  if (source.type != (components == 1 ? TINYGLTF_TYPE_SCALAR : vector_type)) {
    refuse(
        fmt::format("accessor {} does not have the {} numbers an element that its use calls for", index, components));
  }
  size_ = source.count;
  type_ = source.componentType;
  normalized_ = source.normalized;
  component_bytes_ = bytes_of_component(type_, index);
  const std::size_t element_bytes = components * component_bytes_;

  // load_document() holds counts, offsets and strides to 31 bits, so nothing here overflows.
  const auto elements = [&](int view, std::size_t offset, std::size_t count, std::size_t stride, std::size_t size) {
    const std::span<const unsigned char> bytes = view_bytes(model, view);
    if (offset + (count == 0 ? 0 : (count - 1) * stride + size) > bytes.size()) {
      refuse(fmt::format("accessor {} runs past the end of buffer view {}", index, view));
    }
    return bytes.data() + offset;
  };
  if (source.bufferView >= 0) {
    stride_ = item(model.bufferViews, source.bufferView, "buffer view").byteStride;
    if (stride_ == 0) stride_ = element_bytes;
    if (stride_ < element_bytes) refuse(fmt::format("the elements of accessor {} overlap", index));
    first_ = elements(source.bufferView, source.byteOffset, size_, stride_, element_bytes);
  }
  // Elements that are stored nowhere are zero. They cost the file nothing, so it could ask for any number.
  constexpr std::size_t kMostUnstored = 1024;
  const std::size_t count = source.sparse.isSparse ? static_cast<std::size_t>(source.sparse.count) : 0;
  if (source.bufferView < 0 && size_ > count + kMostUnstored)
    refuse(fmt::format("accessor {} has no data for {} of its elements", index, size_ - count));
  if (!source.sparse.isSparse) return;

  const auto& [indices, values] = std::tie(source.sparse.indices, source.sparse.values);
  const std::size_t index_bytes = bytes_of_component(indices.componentType, index);
  const unsigned char* first_index =
      elements(indices.bufferView, static_cast<std::size_t>(indices.byteOffset), count, index_bytes, index_bytes);
  const unsigned char* first_value =
      elements(values.bufferView, static_cast<std::size_t>(values.byteOffset), count, element_bytes, element_bytes);
  for (std::size_t at = 0; at < count; ++at) {
    const double element = stored_number(first_index + at * index_bytes, indices.componentType, false);
    const bool exists = element >= 0 && element < static_cast<double>(size_);
    if (!exists) refuse(fmt::format("sparse accessor {} sets element {} of {}", index, element, size_));
    sparse_[static_cast<std::size_t>(element)] = first_value + at * element_bytes;
  }
}

double Accessor::number(std::size_t element, std::size_t component) const {
  const auto replaced = sparse_.find(element);
  if (replaced == sparse_.end() && first_ == nullptr) return 0;
  const unsigned char* bytes = replaced == sparse_.end() ? first_ + element * stride_ : replaced->second;
  return stored_number(bytes + component * component_bytes_, type_, normalized_);
}

}  // namespace sensebench::gltf
