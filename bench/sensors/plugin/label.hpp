#pragma once

#include <string>

// How results name a plug-in.

namespace sensebench::plugin {

/// The spec as it was typed, less any folder outside the project. A built-in strategy's is unchanged.
std::string label_of(const std::string& spec);

/// Sets apart the label of a second or later plug-in that has the same one: "mine.so#2:rays=8".
std::string numbered(std::string label, int number);

/// A label without its folder and its number: what two builds of one plug-in share, on any system.
std::string file_and_options(const std::string& label);

/// With a library's .so or .dll as this system has it.
std::string with_own_ending(std::string spec);

/// Notes on this machine what was typed for a label, for a command that the user can copy.
void remember_spec(const std::string& label, const std::string& spec);
/// The label itself, if nothing was noted.
std::string recall_spec(const std::string& label);

}  // namespace sensebench::plugin
