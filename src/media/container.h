#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "core/files.h"
#include "core/time.h"
#include "media/descriptor_io.h"
#include "media/ffmpeg.h"
#include "media/tracks.h"

namespace kinlens::media {

/// An open recording: its header, and the packets of the chosen tracks as they are stored.
class Container {
 public:
  /// Throws InputError.
  explicit Container(const Path& path);

  const Path& path() const { return path_; }
  const AVFormatContext& format() const { return *format_; }
  const Tracks& tracks() const { return tracks_; }
  DescriptorIo& io() { return io_; }

  /// Whether FFmpeg's name for the format is in a list such as "mov,matroska".
  bool is(const char* names) const;

  /// The file's own timestamp for time 0. See Note [One clock per recording].
  Time origin() const { return origin_; }

  /// The length that the header states, or else FFmpeg's estimate.
  std::optional<Time> expected_length() const { return expected_length_; }

  /// The length that the header states. A file that holds less has been cut short.
  std::optional<Time> promised_length() const { return promised_length_; }

  /// Null at the end. Steps over what cannot be parsed. Throws InputError if the disk fails.
  PacketHandle read();

  /// Goes to the track's last keyframe at or before a time by the file's own timestamps, or else to
  /// its first. A Clock cannot follow that. Returns whether the format could.
  bool seek(const AVStream& stream, Time time);

 private:
  void open();
  bool read_header(const AVInputFormat& kind, int flags);
  void find_streams();
  void choose();
  void find_origin();
  void find_length();
  std::optional<Time> stated_length();
  void check_disk() const;
  [[noreturn]] void refuse(std::string_view cause_and_remedy) const;

  Path path_;
  Descriptor file_;
  DescriptorIo io_;
  std::unique_ptr<AVFormatContext, FreeWith<avformat_close_input>> format_;
  int64_t end_of_header_ = 0;
  Tracks tracks_;
  Time origin_{};
  std::optional<Time> expected_length_;
  std::optional<Time> promised_length_;
};

/// A timestamp as a Time, rounded up so that it lies within the frame that it names. Absurd values
/// are clamped, so that sums of a few of them cannot overflow.
Time time_from_ticks(int64_t ticks, AVRational time_base);

}  // namespace kinlens::media
