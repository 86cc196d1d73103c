#pragma once

#include <string>
#include <vector>

#include "core/files.h"

namespace kinlens::pipeline {

/// How `analyze` was called, so that a report can show a command that finds the same results in the
/// cache.
struct CommandLine {
  std::string program = "kinlens";
  std::vector<std::string> flags;  ///< Those that affect speech, each with its value.

  /// Quoted for a POSIX shell.
  std::string for_speech_of(const Path& recording, const Path& results) const;
  std::string for_people_of(const Path& recording, const Path& results) const;
};

}  // namespace kinlens::pipeline
