#pragma once

#include <opencv2/core/mat.hpp>

#include "media/ffmpeg.h"

namespace kinlens::media {

/// What makes a stored picture upright: first the transposition, then the flips. Between them they
/// give every quarter turn, with or without mirroring.
struct Orientation {
  bool transposed = false;
  bool flipped_across = false;
  bool flipped_down = false;

  /// From the stream's display matrix, to the nearest quarter turn.
  static Orientation of(const AVStream& stream);

  bool is_mirrored() const { return transposed != (flipped_across != flipped_down); }

  /// The upright size for a stored one, and the other way around.
  cv::Size turned(cv::Size size) const {
    return transposed ? cv::Size(size.height, size.width) : size;
  }

  /// May return `stored` itself.
  cv::Mat upright(const cv::Mat& stored) const;

  /// Where a part of the upright picture is stored. Both are in shares of the width and height.
  cv::Rect2f stored(cv::Rect2f part) const;

  bool operator==(const Orientation&) const = default;
};

/// The part of a stored frame that the container says to show.
cv::Rect visible_part(const AVStream& stream, cv::Size stored);

/// The size at which a stream's frame is displayed: cropped, upright, with square pixels. The
/// container's word on the pixel aspect counts before the frame's.
cv::Size displayed_size(const AVStream& stream, cv::Size stored, AVRational frame_aspect);

/// The same for the frames that the header describes.
cv::Size displayed_size(const AVStream& stream);

}  // namespace kinlens::media
