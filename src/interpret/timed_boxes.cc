#include "interpret/timed_boxes.h"

#include <algorithm>
#include <span>

#include "core/rounding.h"
#include "signal/boxes.h"

namespace kinlens::interpret {
namespace {

using namespace std::chrono_literals;
using signal::BodyMoment;

constexpr float kTolerance = 0.04F;  // Of the box's longer side.
/// These keep a day's timeline within the format's limit, and the search short.
constexpr Time kShortestStep = 190ms;
constexpr Time kLongestStep = 10s;

bool is_straight(std::span<const BodyMoment> moments) {
  const BodyMoment& first = moments.front();
  const BodyMoment& last = moments.back();
  const double seconds = to_seconds(last.span.end - first.span.end);
  return std::ranges::all_of(moments, [&](const BodyMoment& moment) {
    const auto share = static_cast<float>(to_seconds(moment.span.end - first.span.end) / seconds);
    const cv::Rect2f line = signal::between(first.box, last.box, share);
    const cv::Point2f corner = line.tl() - moment.box.tl();
    const cv::Point2f opposite = line.br() - moment.box.br();
    const float most = kTolerance * signal::longer_side(moment.box);
    return std::max(corner.dot(corner), opposite.dot(opposite)) <= most * most;
  });
}

Box box_of(const BodyMoment& moment, float aspect) {
  constexpr int kDecimals = 3;
  const cv::Rect2f box = signal::scaled(moment.box, 1 / aspect, 1);
  const auto share = [](float value) { return rounded(std::clamp(value, 0.F, 1.F), kDecimals); };
  const double x = share(box.x);
  const double y = share(box.y);
  return {moment.span.end, x, y, rounded(share(box.br().x) - x, kDecimals),
          rounded(share(box.br().y) - y, kDecimals)};
}

}  // namespace

std::vector<Box> timed_boxes(const Appearance& appearance) {
  const std::span<const BodyMoment> moments = appearance.moments;
  std::vector<Box> boxes{box_of(moments.front(), appearance.aspect)};
  for (size_t first = 0, last = 1; last < moments.size(); first = last++) {
    // Longer lines are tried in longer steps.
    while (last + 1 < moments.size()) {
      const size_t next = std::min(moments.size() - 1, last + 1 + (last - first) / 4);
      const Time start = moments[first].span.end;
      const bool may_end = moments[last].span.end - start >= kShortestStep;
      if (may_end && (moments[next].span.end - start > kLongestStep ||
                      !is_straight(moments.subspan(first, next - first + 1)))) {
        break;
      }
      last = next;
    }
    boxes.push_back(box_of(moments[last], appearance.aspect));
  }
  return boxes;
}

}  // namespace kinlens::interpret
