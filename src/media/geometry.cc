#include "media/geometry.h"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <opencv2/core.hpp>

namespace kinlens::media {
namespace {

const AVPacketSideData* side_data_of(const AVStream& stream, AVPacketSideDataType type) {
  return av_packet_side_data_get(stream.codecpar->coded_side_data,
                                 stream.codecpar->nb_coded_side_data, type);
}

}  // namespace

Orientation Orientation::of(const AVStream& stream) {
  const AVPacketSideData* data = side_data_of(stream, AV_PKT_DATA_DISPLAYMATRIX);
  std::array<int32_t, 9> matrix{};
  if (data == nullptr || data->size < sizeof(matrix)) return {};
  std::memcpy(matrix.data(), data->data, sizeof(matrix));

  // The stored point (x, y) is displayed at (ax + cy, bx + dy).
  const int64_t a = matrix[0];
  const int64_t b = matrix[1];
  const int64_t c = matrix[3];
  const int64_t d = matrix[4];
  if (std::abs(a) + std::abs(d) >= std::abs(b) + std::abs(c)) return {false, a < 0, d < 0};
  return {true, c < 0, b < 0};
}

cv::Mat Orientation::upright(const cv::Mat& stored) const {
  cv::Mat turned;
  if (transposed) {
    cv::transpose(stored, turned);
  } else {
    turned = stored;
  }
  if (!flipped_across && !flipped_down) return turned;
  constexpr int kBoth = -1;
  constexpr int kDown = 0;
  constexpr int kAcross = 1;
  cv::Mat flipped;
  cv::flip(turned, flipped, !flipped_across ? kDown : flipped_down ? kBoth : kAcross);
  return flipped;
}

cv::Rect2f Orientation::stored(cv::Rect2f part) const {
  if (flipped_across) part.x = 1 - part.br().x;
  if (flipped_down) part.y = 1 - part.br().y;
  return transposed ? cv::Rect2f(part.y, part.x, part.height, part.width) : part;
}

cv::Rect visible_part(const AVStream& stream, cv::Size stored) {
  const cv::Rect whole({}, stored);
  const AVPacketSideData* data = side_data_of(stream, AV_PKT_DATA_FRAME_CROPPING);
  if (data == nullptr || data->size < 16) return whole;
  const int64_t top = AV_RL32(data->data);
  const int64_t bottom = AV_RL32(data->data + 4);
  const int64_t left = AV_RL32(data->data + 8);
  const int64_t right = AV_RL32(data->data + 12);
  if (left + right >= stored.width || top + bottom >= stored.height) return whole;
  // An odd corner would part the pixels that share a color sample, and swap the fields.
  return {static_cast<int>(left & ~1), static_cast<int>(top & ~1),
          static_cast<int>(stored.width - left - right),
          static_cast<int>(stored.height - top - bottom)};
}

cv::Size displayed_size(const AVStream& stream, cv::Size stored, AVRational frame_aspect) {
  stored = visible_part(stream, stored).size();
  constexpr double kWidestPixel = 4;
  const AVRational stated =
      stream.sample_aspect_ratio.num > 0 ? stream.sample_aspect_ratio : frame_aspect;
  const double aspect = av_q2d(stated);
  if (aspect >= 1 / kWidestPixel && aspect <= kWidestPixel) {
    stored.width = std::max(static_cast<int>(std::lround(stored.width * aspect)), 1);
  }
  return Orientation::of(stream).turned(stored);
}

cv::Size displayed_size(const AVStream& stream) {
  const AVCodecParameters& parameters = *stream.codecpar;
  return displayed_size(stream, {parameters.width, parameters.height},
                        parameters.sample_aspect_ratio);
}

}  // namespace kinlens::media
