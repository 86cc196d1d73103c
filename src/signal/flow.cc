#include "signal/flow.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>
#include <vector>

#include "signal/quantile.h"

namespace kinlens::signal {

cv::Mat flow_between(const cv::Mat& from, const cv::Mat& to) {
  thread_local const cv::Ptr<cv::DISOpticalFlow> method = [] {
    auto dis = cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_ULTRAFAST);
    dis->setFinestScale(0);
    return dis;
  }();
  cv::Mat flow;
  method->calc(from, to, flow);
  return flow;
}

cv::Mat undone(const cv::Mat& to, const cv::Mat& flow) {
  cv::Mat result;
  cv::remap(to, result, flow, cv::noArray(), cv::INTER_LINEAR | cv::WARP_RELATIVE_MAP,
            cv::BORDER_REPLICATE);
  return result;
}

cv::Vec2f median_flow(std::span<const FlowSample> samples) {
  std::array<std::vector<float>, 2> components;
  for (const FlowSample& sample : samples) {
    components[0].push_back(sample.flow[0]);
    components[1].push_back(sample.flow[1]);
  }
  return {median(components[0]), median(components[1])};
}

CameraMotion camera_motion(std::span<const FlowSample> samples, float stiffness) {
  constexpr int kRefits = 4;
  const cv::Vec2f shift = median_flow(samples);
  CameraMotion camera(0, 0, shift[0], 0, 0, shift[1]);
  std::vector<float> errors(samples.size());
  for (int round = 0; round < kRefits; ++round) {
    std::ranges::transform(samples, errors.begin(), [&](const FlowSample& sample) {
      const cv::Vec2f error = sample.flow - camera * sample.place;
      return error.dot(error);
    });
    const float limit = median(errors);
    auto places = cv::Matx33f::diag({stiffness, stiffness, 0});
    cv::Matx32f flows;
    for (size_t index = 0; index < samples.size(); ++index) {
      if (errors[index] > limit) continue;
      places += samples[index].place * samples[index].place.t();
      flows += samples[index].place * samples[index].flow.t();
    }
    camera = places.solve(flows, cv::DECOMP_CHOLESKY).t();
  }
  return camera;
}

}  // namespace kinlens::signal
