#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

namespace kinlens::media {

/// An 8-bit RGB picture as a JPEG file of high quality, without any metadata. Any thread may call
/// it.
std::string jpeg_bytes(const cv::Mat& rgb);

}  // namespace kinlens::media
