#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.h"
#include "core/progress.h"
#include "hub/catalog.h"

namespace kinlens::hub {

/// The folder that holds all the model's files at their right sizes. It reads none of them and
/// makes no connection, so it suits a listing. To use a model, call `fetch`.
std::optional<Path> locate(const Model& model);

/// The folder that holds all the model's files with their right checksums; see Note [Remembered
/// checksums]. It connects only to download what is missing or damaged, and then tells `progress`
/// what, how much and from where. A folder that the user supplied is never changed: damage there
/// is an error. Any number of threads and processes may call it at once. Throws ModelError.
Path fetch(const Model& model, const Progress& progress);

/// The folder of an optional model, if its files are sound. It is downloaded only while `needed`
/// still has to be, so that no connection is ever made for it alone. A failure is no error.
std::optional<Path> fetch_along_with(const Model& needed, const Model& optional,
                                     const Progress& progress);

/// Whether none of the model's files is there, sound or not.
bool is_absent(const Model& model);

/// Reads every file in full. Gives a line for each that is missing or damaged, with the remedy.
std::vector<std::string> verify(const Model& model);

/// As `fetch`, but it reads every file in full first, and so replaces all that `verify` rejects.
Path repair(const Model& model, const Progress& progress);

}  // namespace kinlens::hub
