#include "pipeline/command_line.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace kinlens::pipeline {
namespace {

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 ||
           std::string_view("/._-=,:+@").find(static_cast<char>(byte)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return word + "'";
}

std::string path_word(const Path& path) {
  return shell_word(path.native().starts_with('-') ? "./" + path.native() : path.native());
}

std::string for_parts(const CommandLine& line, const Path& recording, const Path& results,
                      std::string_view parts) {
  std::string command = fmt::format("{} analyze {} -o {} --only {}", shell_word(line.program),
                                    path_word(recording), path_word(results), parts);
  for (const std::string& flag : line.flags) command += " " + shell_word(flag);
  return command;
}

}  // namespace

std::string CommandLine::for_speech_of(const Path& recording, const Path& results) const {
  return for_parts(*this, recording, results, "speech");
}

std::string CommandLine::for_people_of(const Path& recording, const Path& results) const {
  return for_parts(*this, recording, results, "people");
}

}  // namespace kinlens::pipeline
