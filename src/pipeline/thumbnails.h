#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/files.h"
#include "core/timeline.h"
#include "interpret/moments.h"
#include "perceive/cache.h"

namespace kinlens::pipeline {

/// A report's small pictures, each as the `data:` address of a JPEG file. One that could not be had
/// is empty.
struct Thumbnails {
  std::vector<std::string> moments;           ///< One for each that is listed, or none at all.
  std::map<std::string, std::string> people;  ///< By `who`: the child, and those seen most.
  std::string room;                           ///< The whole picture, to draw a map on.
};

/// `video` is the file that the report plays. It is opened only for what the cache lacks, and
/// neither its faults nor the cache's are errors.
Thumbnails thumbnails_of(const Timeline& timeline, const interpret::Moments& moments,
                         const Path& video, const perceive::Cache& cache);

}  // namespace kinlens::pipeline
