#include "media/picture.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "media/decoded_frame.h"

namespace kinlens::media {
namespace {

cv::Size checked(cv::Size size) {
  if (size.empty()) throw std::invalid_argument("a picture cannot be scaled to an empty size");
  return size;
}

}  // namespace

Picture::Picture(std::shared_ptr<const DecodedFrame> frame, Time time)
    : frame_(std::move(frame)), time_(time) {}

cv::Size Picture::size() const { return frame_->displayed_size; }
cv::Mat Picture::rgb(cv::Size size) const { return frame_->rgb(checked(size)); }
cv::Mat Picture::gray(cv::Size size) const { return frame_->gray(checked(size)); }

cv::Mat Picture::rgb(cv::Rect2f part, cv::Size size) const {
  if (!(part.width > 0 && part.height > 0 && std::isfinite(part.br().x + part.br().y))) {
    throw std::invalid_argument("a part of a picture must have a place and a size");
  }
  return frame_->rgb(part, checked(size));
}

Picture Picture::reduced(int most_pixels) const {
  if (most_pixels < 1) throw std::invalid_argument("a picture cannot be reduced to nothing");
  const cv::Size2d whole = size();
  if (whole.area() <= most_pixels) return *this;
  const double scale = std::sqrt(most_pixels / whole.area());
  // The allowance keeps a third of 3840 from becoming 1279.
  const auto side = [&](double full) { return std::max(1, static_cast<int>(full * scale + 1e-6)); };
  const cv::Size smaller(side(whole.width), side(whole.height));
  return {std::make_shared<DecodedFrame>(*frame_, smaller), time_};
}

}  // namespace kinlens::media
