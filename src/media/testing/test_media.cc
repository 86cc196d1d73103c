#include "media/testing/test_media.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <random>
#include <stdexcept>

#include "media/limits.h"

namespace kinlens::test {
namespace {

constexpr int kNumberBits = 10;

std::string shell_word(const Path& path) {
  std::string word = "'file:";
  for (const char letter : path.string()) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

void add(Contents& contents, const media::Picture& picture) {
  EXPECT_GE(picture.time(), Time{});
  if (!contents.pictures.empty()) {
    EXPECT_GT(picture.time(), contents.pictures.back().time());
  }
  if (!contents.picture_gaps.empty()) {
    EXPECT_GE(picture.time(), contents.picture_gaps.back().span.end);
  }
  contents.pictures.push_back(picture);
}

void add(Contents& contents, const media::Sound& sound) {
  EXPECT_EQ(sound.first_sample, std::ssize(contents.samples));
  EXPECT_GT(std::ssize(sound.samples), 0);
  EXPECT_LE(std::ssize(sound.samples), kSampleRate);
  contents.samples.insert(contents.samples.end(), sound.samples.begin(), sound.samples.end());
}

void add(Contents& contents, const media::Gap& gap) {
  const bool in_sound = gap.stream == media::Stream::kSound;
  std::vector<media::Gap>& gaps = in_sound ? contents.sound_gaps : contents.picture_gaps;
  EXPECT_LT(gap.span.begin, gap.span.end);
  EXPECT_GE(gap.span.begin, gaps.empty() ? Time{} : gaps.back().span.end);
  if (in_sound) {
    EXPECT_LE(time_of_sample(std::ssize(contents.samples)), gap.span.begin);
  } else if (!contents.pictures.empty()) {
    EXPECT_LT(contents.pictures.back().time(), gap.span.begin);
  }
  gaps.push_back(gap);
}

}  // namespace

Path ffmpeg(std::string_view arguments, const Path& output) {
  const std::string command =
      fmt::format("ffmpeg -nostdin -v error -y {} {}", arguments, shell_word(output));
  // NOLINTNEXTLINE(bugprone-command-processor): tests write their arguments as a shell reads them.
  if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);
  return output;
}

std::string input(const Path& path) { return fmt::format(" -i {} ", shell_word(path)); }

std::string numbered_frames(double seconds, int per_second) {
  // Moving detail below the bars gives an encoder something to predict, and damage something to
  // hit.
  return fmt::format(
      " -f lavfi -i \"color=s={0}x2:r={1}:d={2},format=yuv420p,"
      "geq=lum='16+219*mod(floor(N/pow(2,X)),2)':cb=128:cr=128,"
      "scale=160:32:flags=neighbor,setsar=1[bars];"
      "testsrc2=s=160x64:r={1}:d={2}[detail];[bars][detail]vstack\" ",
      kNumberBits, per_second, seconds);
}

int number_of(const media::Picture& picture) {
  const cv::Mat bars = picture.gray({kNumberBits, 3});
  int number = 0;
  for (int bit = 0; bit < kNumberBits; ++bit) number |= (bars.at<uint8_t>(0, bit) > 128) << bit;
  return number;
}

std::string four_colors(cv::Size size, double seconds) {
  return fmt::format(
      " -f lavfi -i \"color=s=2x2:r=30:d={},format=gbrp,"
      "geq=r='255*eq(X,Y)':g='255*X':b='255*Y',scale={}:{}:flags=neighbor,setsar=1\" ",
      seconds, size.width, size.height);
}

std::string quarters_of(const media::Picture& picture) {
  const cv::Mat rgb = picture.rgb({16, 16});
  std::string initials;
  for (const cv::Point point : {cv::Point(3, 3), {12, 3}, {3, 12}, {12, 12}}) {
    const auto& color = rgb.at<cv::Vec3b>(point);
    initials += "KRGYBMCW"[(color[0] > 128) + 2 * (color[1] > 128) + 4 * (color[2] > 128)];
  }
  return initials;
}

std::string still(const cv::Mat& rgb, int seconds, const Path& scratch_file) {
  const cv::Mat packed = rgb.clone();
  write_file(scratch_file, {packed.ptr<char>(), 3 * packed.total()});
  return fmt::format(
      " -f rawvideo -pixel_format rgb24 -video_size {}x{} -framerate 1 -stream_loop {} {}",
      rgb.cols, rgb.rows, seconds - 1, input(scratch_file));
}

std::string sound_of(std::string_view expression, double seconds, int sample_rate) {
  return fmt::format(" -f lavfi -i \"aevalsrc='{}':d={}:s={}\" ", expression, seconds, sample_rate);
}

std::string tone(double seconds, int sample_rate) {
  return sound_of("0.5*sin(2*PI*440*t)", seconds, sample_rate);
}

std::string beep(double at, double seconds, int sample_rate) {
  return sound_of(fmt::format("between(t,{0},{0}+0.2)*0.5*sin(2*PI*880*(t-{0}))", at), seconds,
                  sample_rate);
}

void corrupt(const Path& path, double share, size_t count, unsigned seed) {
  std::string bytes = read_file(path);
  std::mt19937 random(seed);
  const auto begin = static_cast<size_t>(share * static_cast<double>(bytes.size()));
  for (size_t i = begin; i < std::min(begin + count, bytes.size()); ++i) {
    bytes[i] = static_cast<char>(random());
  }
  write_file(path, bytes);
}

void truncate(const Path& path, double share) {
  const auto size = static_cast<double>(std::filesystem::file_size(path));
  std::filesystem::resize_file(path, static_cast<uintmax_t>(share * size));
}

double Contents::level(double begin, double end) const {
  const int64_t first = sample_at(from_seconds(begin));
  const int64_t last = sample_at(from_seconds(end));
  double energy = 0;
  for (int64_t i = first; i < last; ++i) energy += samples.at(i) * samples.at(i);
  return std::sqrt(energy / static_cast<double>(last - first));
}

std::optional<double> Contents::onset(double after) const {
  const int64_t first = std::min(sample_at(from_seconds(after)), std::ssize(samples));
  const auto loud = std::find_if(samples.begin() + first, samples.end(),
                                 [](float x) { return std::abs(x) > 0.2F; });
  if (loud == samples.end()) return std::nullopt;
  return to_seconds(time_of_sample(loud - samples.begin()));
}

std::optional<double> Contents::time_of_frame(int number) const {
  const auto found = std::ranges::find(pictures, number, number_of);
  if (found == pictures.end()) return std::nullopt;
  return to_seconds(found->time());
}

Contents read_all(const Path& path, const media::ReadOptions& options) {
  media::Reader reader(path, options);
  Contents contents{.info = reader.info()};
  while (const std::optional<media::Item> item = reader.next()) {
    std::visit([&](const auto& value) { add(contents, value); }, *item);
  }
  contents.duration = reader.duration();
  EXPECT_LE(time_of_sample(std::ssize(contents.samples)),
            contents.duration + media::kLongestPadding);
  if (!contents.pictures.empty()) {
    EXPECT_LT(contents.pictures.back().time(), contents.duration);
  }
  for (const auto* gaps : {&contents.picture_gaps, &contents.sound_gaps}) {
    if (gaps->empty()) continue;
    EXPECT_LE(gaps->back().span.end, contents.duration);
  }
  return contents;
}

}  // namespace kinlens::test
