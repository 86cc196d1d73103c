#include "media/jpeg.h"

#include "media/testing/media_fixture.h"

namespace kinlens::test {
namespace {

using Jpegs = MediaFixture;

TEST_F(Jpegs, KeepTheSizeAndColorsAndHoldNoComment) {
  for (const cv::Size size : {cv::Size(64, 48), {33, 21}, {1, 1}}) {
    cv::Mat rgb(size, CV_8UC3, cv::Scalar(200, 100, 40));
    rgb.rowRange(0, size.height / 48 * 16).setTo(cv::Scalar(5, 250, 130));
    const std::string bytes = media::jpeg_bytes(rgb);
    EXPECT_THAT(bytes, testing::StartsWith("\xff\xd8"));
    EXPECT_THAT(bytes, testing::Not(testing::HasSubstr("Lavc")));

    std::string read =
        read_file(make("read.rgb", input(write("made.jpg", bytes)) + "-pix_fmt rgb24"));
    ASSERT_EQ(read.size(), 3 * rgb.total());
    EXPECT_LT(cv::norm(cv::Mat(size, CV_8UC3, read.data()), rgb, cv::NORM_L1) / read.size(), 3);
  }
}

TEST_F(Jpegs, AreMadeOnlyOfRgb) {
  EXPECT_THROW(media::jpeg_bytes({}), std::invalid_argument);
  EXPECT_THROW(media::jpeg_bytes(cv::Mat::zeros(8, 8, CV_8U)), std::invalid_argument);
}

}  // namespace
}  // namespace kinlens::test
