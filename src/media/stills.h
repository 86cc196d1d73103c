#pragma once

#include <memory>
#include <optional>

#include "core/files.h"
#include "media/picture.h"

namespace kinlens::media {

/// Single pictures from anywhere in a recording, by seeking. For use by one thread.
///
/// It trusts the file's own timestamps and index, which a Reader does not. So it is on the reader's
/// clock only for a file that `plays_in_browser`, as every preview does.
class Stills {
 public:
  /// Throws InputError, also if the file has no video.
  explicit Stills(const Path& path);
  ~Stills();

  /// A picture that is shown within the span: the one that takes the least decoding, which is a
  /// keyframe if the span has one. Empty if that is damaged or over a minute past a keyframe.
  /// Throws InputError if the disk fails.
  std::optional<Picture> within(Interval span);

 private:
  class Seeker;
  std::unique_ptr<Seeker> seeker_;
};

}  // namespace kinlens::media
