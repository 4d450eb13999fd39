#pragma once

#include <cstdint>
#include <filesystem>

#include "bench/system/native_handle.hpp"

namespace sensebench {

/// Keeps other sensebench processes from changing a folder, or with kWrite from reading it too. It waits for its turn,
/// and ends with the process however that ends. There is nothing to lock in a folder that does not exist.
class FolderLock {
 public:
  enum class Use : std::uint8_t { kRead, kWrite };

  FolderLock(const std::filesystem::path& folder, Use use);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  NativeHandle locked_ = kNoHandle;
};

}  // namespace sensebench
