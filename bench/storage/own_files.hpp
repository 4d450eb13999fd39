#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Telling the files that sensebench wrote from a user's, as no output may replace one of those.

namespace sensebench {

/// Whether a file's start has what sensebench puts in every file of that name.
bool has_our_signature(const std::string& name, std::string_view bytes);

/// For a file that is not ours. `flag` chose where the output goes.
[[noreturn]] void refuse_to_replace(const std::filesystem::path& path, std::string_view flag);

/// Writes the picture that --svg names, unless some other file is there.
void write_picture(const std::filesystem::path& path, std::string_view svg);

/// A trace has no room for a mark, and an engine's recording may have the very same columns. So the user's cache notes
/// each trace that was written, with its size and its time.
void note_trace_written(const std::filesystem::path& path);
/// Throws an Error if a file is there, and is not such a trace as it was left.
void require_room_for_trace(const std::filesystem::path& path);

}  // namespace sensebench
