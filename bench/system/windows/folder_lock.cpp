#include "bench/system/folder_lock.hpp"

#include <system_error>

#include "bench/system/windows/api.hpp"

namespace sensebench {

// Windows locks no folder, and a lock file in one would be left among the results. So one file of the user's stands
// for all folders, and a folder's identity says which byte of it to lock.
FolderLock::FolderLock(const std::filesystem::path& folder, Use use) {
  constexpr DWORD kShared = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  const windows::OwnedHandle opened = windows::owned(
      CreateFileW(folder.c_str(), 0, kShared, nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
  BY_HANDLE_FILE_INFORMATION identity{};
  if (!opened || GetFileInformationByHandle(opened.get(), &identity) == 0) return;

  std::error_code ignored;
  const std::filesystem::path locks = std::filesystem::temp_directory_path(ignored) / "sensebench.lock";
  locked_ = windows::native(CreateFileW(locks.c_str(), GENERIC_READ, kShared, nullptr, OPEN_ALWAYS, 0, nullptr));
  if (locked_ == kNoHandle) return;
  OVERLAPPED place{};
  place.Offset = identity.nFileIndexLow;
  place.OffsetHigh = (identity.nFileIndexHigh ^ identity.dwVolumeSerialNumber) % (1U << 30U);
  LockFileEx(windows::handle_of(locked_), use == Use::kRead ? 0 : LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &place);
}

FolderLock::~FolderLock() {
  if (locked_ != kNoHandle) CloseHandle(windows::handle_of(locked_));
}

}  // namespace sensebench
