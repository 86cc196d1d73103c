#include "interpret/body_travel.h"

#include <algorithm>
#include <cmath>

namespace kinlens::interpret {
namespace {

using signal::BodyFlow;

/// Shifts are in body sizes, and growth is the logarithm of a ratio.
enum Measure : uint8_t { kAcross, kTop, kFeet, kTaller, kWider, kZoom, kFlowAcross, kFlowGrowth };

/// Each box changes with the pose, and flow also comes from spinning, so two signs must agree.
double agreed(double one, double other) {
  return one * other > 0 ? std::min(std::abs(one), std::abs(other)) : 0;
}

/// The shift and the growth of the two middle columns of cells, from the head to the knees.
cv::Vec2d flow_of_trunk(const BodyFlow& flow) {
  constexpr int kAcross = BodyFlow::kCellsAcross;
  constexpr int kRows = 4;
  cv::Vec2d sums;
  double spread = 0;
  for (int row = 1; row <= kRows; ++row) {
    for (const int column : {kAcross / 2 - 1, kAcross / 2}) {
      const cv::Vec2d place =
          cv::Vec2d(column + 0.5 - kAcross / 2.0, row - (1 + kRows) / 2.0) * BodyFlow::kSpan / kAcross;
      const int index = 2 * (row * kAcross + column);
      const cv::Vec2d shift(flow.parts[index], flow.parts[index + 1]);
      sums += cv::Vec2d(shift[0], shift.dot(place));
      spread += place.dot(place);
    }
  }
  return {sums[0] / (2 * kRows), sums[1] / spread};
}

}  // namespace

BodyTravel::BodyTravel(const BodySteps& steps) : steps_(steps), sums_(steps.size()) {
  for (size_t step = 1; step < steps.size(); ++step) {
    const signal::BodyMoment& moment = steps.moment(step);
    const cv::Rect2f& before = steps.moment(step - 1).box;
    const cv::Rect2f& box = moment.box;
    // Over a step that is missing, the camera is taken to have gone on.
    const double stretch =
        to_seconds(moment.span.end - steps.moment(step - 1).span.end) / steps.seconds(step);
    const cv::Vec2d camera = moment.camera * stretch;
    const double size = signal::body_size(box);
    const cv::Vec2d trunk = flow_of_trunk(*moment.flow) * stretch;
    Sums change;
    change[kAcross] = (box.x - before.x + (box.width - before.width) / 2 - camera[0]) / size;
    change[kTop] = (box.y - before.y - camera[1]) / size;
    change[kFeet] = (box.br().y - before.br().y - camera[1]) / size;
    change[kTaller] = std::log(box.height / before.height);
    change[kWider] = std::log(box.width / before.width);
    change[kZoom] = moment.flow->parts[BodyFlow::kZoom] * stretch;
    change[kFlowAcross] = trunk[0];
    change[kFlowGrowth] = trunk[1];
    sums_[step] = sums_[step - 1] + change;
  }
}

double BodyTravel::pace(size_t step, double period) const {
  constexpr double kLeastSeconds = 1.2;
  // A slow walk covers a third of the body's height a second. Toward a camera 8 m away, it makes
  // the body grow by 7% a second.
  constexpr double kWalk = 0.22;
  constexpr double kApproach = 0.07;
  // The cells hold background too, and parts of the body that show no flow.
  constexpr double kFlowGain = 5;

  const double window = period * std::ceil(kLeastSeconds / period);
  const double latest = steps_.time(steps_.size() - 1) - window;
  const size_t first = steps_.step_at(std::min(steps_.time(step) - window / 2, latest));
  const size_t last = steps_.step_at(steps_.time(first) + window);
  if (last == first) return 0;
  const Sums rate = (sums_[last] - sums_[first]) / (steps_.time(last) - steps_.time(first));

  const double across = agreed(rate[kAcross], kFlowGain * rate[kFlowAcross]);
  const double down = agreed(rate[kTop], rate[kFeet]);
  const double zoom = rate[kZoom];
  const double taller = rate[kTaller] - zoom;
  const double flow_growth = kFlowGain * rate[kFlowGrowth];
  const double approach = std::max({
      agreed(taller, 2 * (rate[kFeet] - zoom / 2)),
      agreed(taller, flow_growth),
      agreed(rate[kWider] - zoom, flow_growth),
      agreed(taller, -zoom),  // The camera keeps its distance.
  });
  return std::max(std::hypot(across, down) / kWalk, approach / kApproach);
}

}  // namespace kinlens::interpret
