#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Tells the files that sensebench wrote from a user's files, which no output may replace.

namespace sensebench {

/// Whether a file's start has the signature that sensebench puts in every file of that name.
bool has_our_signature(const std::string& name, std::string_view bytes);

/// For a file that is not ours. `flag` chose where the output goes.
[[noreturn]] void refuse_to_replace(const std::filesystem::path& path, std::string_view flag);

/// Writes the picture that --svg names, unless some other file is there.
void write_picture(const std::filesystem::path& path, std::string_view svg);

/// A trace has no room for a signature, and an engine's recording may have the very same columns. So the user's cache
/// notes each trace that was written, with its size and modification time.
void note_trace_written(const std::filesystem::path& path);
/// Throws an Error if the file exists, unless it is such a trace and is unchanged.
void require_room_for_trace(const std::filesystem::path& path);

}  // namespace sensebench
