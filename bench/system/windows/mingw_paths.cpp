// Before GCC 12.3, a std::filesystem::path reads a string through mbrtowc(), though it writes one as UTF-8 (GCC bug
// 95048). MinGW's C runtime has no UTF-8 locale, so the linker sends those calls here (cmake/Targets.cmake).

#ifdef __MINGW32__

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <utility>

#include "bench/system/windows/api.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker chooses the name.
extern "C" std::size_t __wrap_mbrtowc(wchar_t* out, const char* bytes, std::size_t size, int* low_surrogate) {
  // A call gives one unit and takes at least one byte, so the second unit of a pair takes the character's last byte.
  if (*low_surrogate != 0) {
    *out = static_cast<wchar_t>(std::exchange(*low_surrogate, 0));
    return 1;
  }
  const auto length = std::min<std::size_t>(
      size, static_cast<std::size_t>(std::clamp(std::countl_one(static_cast<unsigned char>(*bytes)), 1, 4)));
  std::array<wchar_t, 2> units{};
  const int count =
      MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, static_cast<int>(length), units.data(), 2);
  *out = count == 0 ? L'\uFFFD' : units[0];
  *low_surrogate = count == 2 ? units[1] : 0;
  return count == 0 ? 1 : length - static_cast<std::size_t>(count - 1);
}

#endif
