#include "models/testing/drawn_person.h"

#include <opencv2/imgproc.hpp>

namespace kinlens::test {

cv::Mat wall(cv::Size size) { return {size, CV_8UC3, cv::Scalar(170, 180, 190)}; }

cv::Rect2f draw_person(cv::Mat& rgb, cv::Rect2f body, float face_height, bool from_behind) {
  // Lengths are in units of which the face's height has 164, from the face's center.
  const float unit = face_height / 164;
  const cv::Point2f center(body.x + body.width / 2, body.y + 109 * unit);
  const auto oval = [&](cv::Point2f place, cv::Size2f radii, const cv::Scalar& color) {
    cv::ellipse(rgb, cv::RotatedRect(center + place * unit, radii * (2 * unit), 0), color,
                cv::FILLED, cv::LINE_AA);
  };
  const cv::Scalar hair(50, 35, 30);
  const cv::Point2f shoulder(body.x, center.y + 100 * unit);
  cv::rectangle(rgb, cv::Rect2f(shoulder, body.br()), {40, 80, 150}, cv::FILLED);
  oval({0, 75}, {32, 45}, {185, 135, 110});
  oval({0, -25}, {74, 84}, hair);
  oval({0, 0}, {64, 82}, from_behind ? hair : cv::Scalar(215, 165, 135));
  if (!from_behind) {
    for (const float side : {-1.0F, 1.0F}) {
      oval({27 * side, -13}, {18, 11}, {180, 130, 110});
      oval({27 * side, -13}, {12, 6}, {240, 240, 240});
      oval({27 * side, -13}, {6, 6}, hair);
      oval({28 * side, -30}, {17, 3}, hair);
      oval({8 * side, 23}, {5, 3}, {120, 75, 65});
    }
    oval({0, 47}, {22, 7}, {170, 80, 80});
    oval({0, 47}, {20, 1}, hair);
  }
  return {center - cv::Point2f(64, 82) * unit, center + cv::Point2f(64, 82) * unit};
}

}  // namespace kinlens::test
