#include "interpret/views.h"

#include <algorithm>

namespace kinlens::interpret {
namespace {

using namespace std::chrono_literals;

/// In picture heights.
constexpr float kWidestTurn = 0.3F;
constexpr Time kShortestSteady = 30s;

}  // namespace

Views::Views(std::span<const signal::CameraStep> steps, Time duration) : aims_(1) {
  Time view_began{};
  cv::Point2f view_offset;
  const auto end_view = [&](Time time) {
    is_steady_.push_back(time - view_began >= std::min(kShortestSteady, duration / 2));
    view_began = time;
  };
  for (const auto& [time, shift] : steps) {
    Aim aim = aims_.back().second;
    if (shift) aim.offset += cv::Point2f(*shift);
    if (!shift) ++aim.shot;
    if (!shift || cv::norm(aim.offset - view_offset) > kWidestTurn) {
      end_view(time);
      ++aim.view;
      view_offset = aim.offset;
    }
    aims_.emplace_back(time, aim);
  }
  end_view(duration);
}

Views::Aim Views::at(Time time) const {
  const auto after = std::ranges::upper_bound(aims_, time, {}, &std::pair<Time, Aim>::first);
  return std::prev(after)->second;
}

}  // namespace kinlens::interpret
