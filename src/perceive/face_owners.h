#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <span>
#include <vector>

/// Places and lengths here are in pixels.
namespace kinlens::perceive {

/// Whether a face's center and size allow it to be that body's. The face's angle is its roll.
bool is_within(const cv::RotatedRect& face, cv::Rect2f body);

/// For each body, the index of its face, if it has one. A head is at the edge of its body's box
/// that its crown points to, so a child on a lap keeps its face when the adult's is hidden. The
/// best fits are settled first, and each face is given once.
std::vector<std::optional<size_t>> own_faces(std::span<const cv::Rect2f> bodies,
                                             std::span<const cv::RotatedRect> faces);

}  // namespace kinlens::perceive
