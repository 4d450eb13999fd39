#include "bench/system/folder_lock.hpp"

#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace sensebench {

FolderLock::FolderLock(const std::filesystem::path& folder, Use use)
    : locked_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (locked_ == kNoHandle) return;
  while (flock(static_cast<int>(locked_), use == Use::kRead ? LOCK_SH : LOCK_EX) != 0 && errno == EINTR) {
  }
}

FolderLock::~FolderLock() {
  if (locked_ != kNoHandle) close(static_cast<int>(locked_));
}

}  // namespace sensebench
