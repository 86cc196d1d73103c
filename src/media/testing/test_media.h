#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.h"
#include "core/time.h"
#include "media/reader.h"

/// Recordings with known answers, made by the ffmpeg program.
namespace kinlens::test {

/// Runs `ffmpeg ARGUMENTS OUTPUT` and returns `output`. The shell reads the arguments.
Path ffmpeg(std::string_view arguments, const Path& output);

/// Arguments that add a file as an input.
std::string input(const Path& path);

/// An input of 160x96 frames, each of which shows its own number as bars along its top.
std::string numbered_frames(double seconds, int per_second = 30);

/// The number that such a frame shows.
int number_of(const media::Picture& picture);

/// An input of a picture whose quarters are red and green above, and blue and white below. It is
/// RGB until a filter or an encoder converts it.
std::string four_colors(cv::Size size, double seconds = 0.1);

/// The initials of the colors in a picture's quarters, in reading order: "RGBW" for the above.
std::string quarters_of(const media::Picture& picture);

/// An input that shows one RGB picture once a second. Its pixels are kept in `scratch_file`.
std::string still(const cv::Mat& rgb, int seconds, const Path& scratch_file);

/// An input of sound from an expression in `t`, with `|` between channels.
std::string sound_of(std::string_view expression, double seconds, int sample_rate = 48000);

/// An input of a 440 Hz tone with amplitude 0.5.
std::string tone(double seconds, int sample_rate = 48000);

/// An input that is silent but for a tone of 0.2 s, which starts at `at` seconds.
std::string beep(double at, double seconds, int sample_rate = 48000);

/// Overwrites `count` bytes with seeded noise, starting at a share of the file's length.
void corrupt(const Path& path, double share, size_t count, unsigned seed = 1);

/// Keeps the first share of the file.
void truncate(const Path& path, double share);

/// All that a reader returns.
struct Contents {
  media::MediaInfo info;
  Time duration{};
  std::vector<media::Picture> pictures;
  std::vector<float> samples;
  std::vector<media::Gap> picture_gaps;
  std::vector<media::Gap> sound_gaps;

  /// Root mean square of the samples between two times in seconds.
  double level(double begin, double end) const;

  /// When the sound first gets loud from `after` on, in seconds.
  std::optional<double> onset(double after = 0) const;

  /// When the frame with this number is first shown, in seconds. See `numbered_frames`.
  std::optional<double> time_of_frame(int number) const;
};

/// Reads a whole file, and fails the test if the reader breaks its promises about order.
Contents read_all(const Path& path, const media::ReadOptions& options = {});

}  // namespace kinlens::test
