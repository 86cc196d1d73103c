#include "perceive/watched_frame.h"

#include <algorithm>

#include "signal/boxes.h"
#include "signal/carry.h"

namespace kinlens::perceive {

size_t index_at(std::span<const WatchedFrame> frames, Time time) {
  return std::ranges::lower_bound(frames, time, {}, &WatchedFrame::time) - frames.begin();
}

std::vector<cv::Rect2f> carried(std::span<const WatchedFrame> frames, cv::Rect2f box, size_t start,
                                size_t end) {
  constexpr float kCoasting = 0.7F;
  std::vector<cv::Rect2f> boxes{box};
  cv::Point2f shift;
  for (size_t at = start; at != end;) {
    const size_t next = end > start ? at + 1 : at - 1;
    shift = signal::trunk_shift(frames[at].gray, frames[next].gray, boxes.back(), shift)
                .value_or(shift * kCoasting);
    boxes.push_back(boxes.back() + shift);
    at = next;
  }
  return boxes;
}

cv::Rect2f reach_of(cv::Rect2f box) { return signal::grown(box, signal::longer_side(box) / 4); }

}  // namespace kinlens::perceive
