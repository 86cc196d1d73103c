#include "media/stills.h"

#include <utility>

#include "core/error.h"
#include "media/container.h"
#include "media/decoded_frame.h"
#include "media/disposable.h"
#include "media/reader.h"
#include "media/video_decoder.h"

namespace kinlens::media {
namespace {

using namespace std::chrono_literals;

/// A file with a single keyframe must not be decoded whole for the sake of one picture.
constexpr Time kLongestRunUp = 1min;

const AVStream& video_of(const Container& container) {
  if (container.tracks().video != nullptr) return *container.tracks().video;
  throw InputError("{}: has no video track; give a video file", container.path());
}

}  // namespace

class Stills::Seeker {
 public:
  explicit Seeker(const Path& path)
      : container_(path), stream_(video_of(container_)), disposable_(*stream_.codecpar) {}

  std::optional<Picture> within(Interval span) {
    const std::optional<Time> key = go_to_keyframe(std::max(span.begin, span.end - Time(1)));
    if (!key) return std::nullopt;

    VideoDecoder decoder(container_.path(), stream_, 1);
    std::optional<VideoFrame> shown;
    for (bool has_more = true; has_more;) {
      has_more = feed(decoder, *key, span.begin);
      while (std::optional<VideoFrame> frame = decoder.receive()) {
        // At a variable frame rate, one frame may stay for all of the span.
        if (shown && frame->span.begin > span.begin && frame->span.begin >= span.end)
          return picture_of(std::move(*shown));
        if (frame->span.begin >= span.begin) return picture_of(std::move(*frame));
        shown = std::move(frame);
      }
    }
    const bool is_shown = shown && span.begin - shown->span.begin <= kLongestStill;
    return is_shown ? picture_of(std::move(*shown)) : std::nullopt;
  }

 private:
  std::optional<TimedPacket> next_packet() {
    while (PacketHandle packet = container_.read()) {
      if (packet->stream_index != stream_.index || packet->pts == AV_NOPTS_VALUE) continue;
      const Time time = time_from_ticks(packet->pts, stream_.time_base) - container_.origin();
      const bool hidden = (packet->flags & AV_PKT_FLAG_DISCARD) != 0 || time < Time{};
      packet->pts = time.count();
      packet->dts = AV_NOPTS_VALUE;
      return TimedPacket{.data = std::move(packet), .span = {time, time}, .hidden = hidden};
    }
    return std::nullopt;
  }

  /// The time of the last keyframe up to that time, which is then the next packet.
  std::optional<Time> go_to_keyframe(Time time) {
    if (!container_.seek(stream_, time)) return std::nullopt;
    do {
      next_ = next_packet();
    } while (next_ && (next_->data->flags & AV_PKT_FLAG_KEY) == 0);
    return next_ ? std::optional(next_->span.begin) : std::nullopt;
  }

  /// Returns whether more frames may come.
  bool feed(VideoDecoder& decoder, Time key, Time wanted) {
    // A keyframe needs nothing else, and draining gives it without the frames that it would wait
    // for.
    if (!next_ || wanted - key > kLongestRunUp || (key >= wanted && next_->span.begin != key)) {
      decoder.finish();
      return false;
    }
    VideoPacket packet{.timed = *std::exchange(next_, next_packet())};
    const AVPacket& data = *packet.timed.data;
    packet.disposable = disposable_.contains({data.data, static_cast<size_t>(data.size)});
    if (!packet.disposable || packet.timed.span.begin >= wanted) decoder.send(std::move(packet));
    return true;
  }

  std::optional<Picture> picture_of(VideoFrame frame) const {
    if (!frame.pixels) return std::nullopt;
    return Picture(std::make_shared<DecodedFrame>(std::move(frame.pixels), stream_),
                   frame.span.begin);
  }

  Container container_;
  const AVStream& stream_;
  DisposableFrames disposable_;
  std::optional<TimedPacket> next_;
};

Stills::Stills(const Path& path) : seeker_(std::make_unique<Seeker>(path)) {}
Stills::~Stills() = default;

std::optional<Picture> Stills::within(Interval span) { return seeker_->within(span); }

}  // namespace kinlens::media
