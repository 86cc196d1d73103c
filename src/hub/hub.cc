#include "hub/hub.h"

#include <algorithm>

#include "core/error.h"
#include "hub/inspect.h"
#include "hub/install.h"
#include "hub/places.h"

namespace kinlens::hub {
namespace {

struct Inspection {
  Path folder;
  bool supplied = false;
  std::vector<ModelFile> faulty;
  std::vector<std::string> faults;  ///< A line for each of `faulty`.
};

Inspection inspect(const Model& model, Depth depth) {
  const auto supplied = supplied_folder(model);
  Inspection found{supplied ? *supplied : download_folder(model), supplied.has_value()};
  for (const ModelFile& file : model.files) {
    const auto fault = fault_of(found.folder / file.name, file, depth);
    if (!fault) continue;
    found.faulty.push_back(file);
    found.faults.push_back(
        supplied ? fmt::format("{}; replace it with the file from revision {} of {}", *fault,
                               model.revision, model.name)
                 : fmt::format("{}; run 'kinlens models pull {}'", *fault, model.name));
  }
  return found;
}

Path complete(const Model& model, Depth depth, const Progress& progress) {
  Inspection found = inspect(model, depth);
  if (!found.faulty.empty()) {
    if (found.supplied) throw ModelError("{}", found.faults.front());
    install(model, found.faulty, progress);
  }
  return std::move(found.folder);
}

}  // namespace

std::optional<Path> locate(const Model& model) {
  const Inspection found = inspect(model, Depth::kSize);
  if (!found.faulty.empty()) return {};
  return found.folder;
}

Path fetch(const Model& model, const Progress& progress) {
  return complete(model, Depth::kRemembered, progress);
}

std::optional<Path> fetch_along_with(const Model& needed, const Model& optional,
                                     const Progress& progress) {
  Inspection found = inspect(optional, Depth::kRemembered);
  if (found.faulty.empty()) return std::move(found.folder);
  if (locate(needed)) return {};
  try {
    return fetch(optional, progress);
  } catch (const ModelError&) {
    return {};
  }
}

bool is_absent(const Model& model) {
  return !supplied_folder(model) && std::ranges::none_of(model.files, [&](const ModelFile& file) {
    std::error_code ignored;
    return std::filesystem::exists(slot_of(model, file).visible, ignored);
  });
}

std::vector<std::string> verify(const Model& model) { return inspect(model, Depth::kFull).faults; }

Path repair(const Model& model, const Progress& progress) {
  return complete(model, Depth::kFull, progress);
}

}  // namespace kinlens::hub
