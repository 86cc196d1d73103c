#include "media/container.h"

extern "C" {
#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "core/error.h"
#include "media/limits.h"

namespace kinlens::media {
namespace {

using namespace std::chrono_literals;

// FFmpeg also opens text, still images, playlists and hundreds of game formats.
constexpr const char* kRecordingFormats =
    "mov,matroska,avi,mpeg,mpegts,asf,flv,mxf,dv,ogg,nut,dhav,ivf,yuv4mpegpipe,"
    "h264,hevc,m4v,mpegvideo,"
    "wav,w64,aiff,caf,flac,mp3,aac,loas,ac3,eac3,amr,au,wv,dss,nistsphere";

constexpr std::string_view kNotRecording = "is not a recording; give a video or sound file";

// An MP4 or Matroska file that starts later than this was cut out of a longer stream.
constexpr Time kLongestLeadIn = 10s;

constexpr int kMostFailuresInARow = 10'000;

// One set of options for each stream's trial decoder.
class TrialOptions {
 public:
  explicit TrialOptions(size_t stream_count) : options_(stream_count) {
    for (AVDictionary*& options : options_) {
      // With room for the padding that decoders add.
      av_dict_set_int(&options, "max_pixels", (kLongestSide + 128) * (kLongestShortSide + 128), 0);
    }
  }
  TrialOptions(const TrialOptions&) = delete;
  TrialOptions& operator=(const TrialOptions&) = delete;
  ~TrialOptions() {
    for (AVDictionary*& options : options_) av_dict_free(&options);
  }

  AVDictionary** data() { return options_.data(); }

 private:
  std::vector<AVDictionary*> options_;
};

// A demuxer may have several names, as in "matroska,webm". The first is the one that counts.
bool is_among(const AVInputFormat& kind, const char* names) {
  const std::string own(kind.name, std::strcspn(kind.name, ","));
  return av_match_name(own.c_str(), names);
}

std::span<AVStream*> streams_of(const AVFormatContext& format) {
  return {format.streams, format.nb_streams};
}

// HEIC and AVIF photographs are MP4 files in all but their brand.
bool is_photograph(const AVFormatContext& format) {
  const AVDictionaryEntry* brand = av_dict_get(format.metadata, "major_brand", nullptr, 0);
  return brand != nullptr && av_match_name(brand->value, "heic,heix,mif1,avif");
}

// Whether an AVI file's index lists every track, and the frames up to the last that is promised.
bool has_complete_index(const AVFormatContext& format) {
  return std::ranges::all_of(streams_of(format), [](AVStream* stream) {
    const int count = avformat_index_get_entries_count(stream);
    if (count < 2) return false;
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO) return true;
    return stream->nb_frames > 0 &&
           avformat_index_get_entry(stream, count - 1)->timestamp >= stream->nb_frames - 1;
  });
}

void check_picture_sizes(const Path& path, const AVFormatContext& format) {
  for (const AVStream* stream : streams_of(format)) {
    if (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) continue;
    check_picture_size(path, stream->codecpar->width, stream->codecpar->height);
  }
}

Time start_of(const AVStream& stream) {
  if (stream.start_time == AV_NOPTS_VALUE) return {};
  return time_from_ticks(stream.start_time, stream.time_base);
}

}  // namespace

Time time_from_ticks(int64_t ticks, AVRational time_base) {
  constexpr int64_t kBound = int64_t{1} << 56;
  const int64_t count = av_rescale_q_rnd(ticks, time_base, kMicroseconds, AV_ROUND_UP);
  return Time(std::clamp(count, -kBound, kBound));
}

Container::Container(const Path& path)
    : path_(path), file_(open_for_reading(path)), io_(file_.get(), DescriptorIo::Direction::kRead) {
  open();
  find_streams();
  choose();
  find_origin();
  find_length();
  check_disk();
}

bool Container::is(const char* names) const { return is_among(*format_->iformat, names); }

void Container::open() {
  const AVInputFormat* kind = nullptr;
  const int score = av_probe_input_buffer2(io_.context(), &kind, "", nullptr, 0, 0);
  if (score < 0 && io_.size() == 0) refuse("is empty; copy it again from its source");
  if (score < 0 || !is_among(*kind, kRecordingFormats)) refuse(kNotRecording);

  // These store a presentation time for only some of their frames.
  bool opened = read_header(*kind, is_among(*kind, "mpeg,mxf") ? AVFMT_FLAG_GENPTS : 0);
  // An AVI frame's time is its place in the file, so all that follows a damaged stretch would come
  // too early. This flag makes FFmpeg go by the index instead.
  if (opened && is("avi") && has_complete_index(*format_)) {
    format_.reset();
    avio_seek(io_.context(), 0, SEEK_SET);
    opened = read_header(*kind, AVFMT_FLAG_SORT_DTS);
  }
  if (!opened) {
    if (score <= AVPROBE_SCORE_RETRY) refuse(kNotRecording);
    if (is_among(*kind, "mov")) {
      refuse(
          "has no usable index, as when a recording or a copy is cut off before it is finished; "
          "copy it again from its source, or repair it with a tool such as untrunc");
    }
    refuse("has a damaged header; copy it again from its source");
  }
  end_of_header_ = avio_tell(io_.context());
  if (is_photograph(*format_)) refuse(kNotRecording);
}

bool Container::read_header(const AVInputFormat& kind, int flags) {
  AVFormatContext* format = allocated(avformat_alloc_context());
  io_.confine(*format);
  // Upper bounds, for tracks that start late. The search ends once every track is known.
  format->probesize = 32 << 20;
  format->max_analyze_duration = Time(30s).count();
  format->flags |= flags;
  if (avformat_open_input(&format, "", &kind, nullptr) < 0) return false;
  format_.reset(format);
  return true;
}

void Container::find_streams() {
  check_picture_sizes(path_, *format_);
  // A failure leaves some stream undescribed, and the others may still be of use.
  avformat_find_stream_info(format_.get(), TrialOptions(format_->nb_streams).data());
  check_picture_sizes(path_, *format_);
}

void Container::choose() {
  tracks_ = choose_tracks(*format_);
  const std::vector<AVStream*> chosen = tracks_.all();
  if (chosen.empty()) {
    if (format_->probe_score <= AVPROBE_SCORE_RETRY) refuse(kNotRecording);
    if (tracks_.video_is_unsupported || tracks_.sound_is_unsupported) {
      refuse("has no track for which there is a decoder; export it as MP4 (H.264 and AAC) or WAV");
    }
    refuse("holds neither video nor sound; copy it again from its source");
  }
  for (AVStream* stream : streams_of(*format_)) stream->discard = AVDISCARD_ALL;
  for (AVStream* stream : chosen) stream->discard = AVDISCARD_DEFAULT;
}

void Container::find_origin() {
  std::optional<Time> first;
  for (const AVStream* stream : tracks_.all()) {
    if (stream->start_time == AV_NOPTS_VALUE) continue;
    first = std::min(first.value_or(Time::max()), start_of(*stream));
  }
  const bool keeps_own_clock = is("mov,matroska") && first <= kLongestLeadIn;
  origin_ = keeps_own_clock ? Time{} : first.value_or(Time{});
}

void Container::find_length() {
  promised_length_ = stated_length();
  if (promised_length_ <= Time{}) promised_length_.reset();
  if (promised_length_) check_length(path_, *promised_length_);

  expected_length_ = promised_length_;
  const Time estimate(format_->duration);
  // For plain samples alone, the estimate from the file's size is exact.
  const AVCodecID codec = tracks_.all().front()->codecpar->codec_id;
  if (is("wav,w64,aiff,caf,au") && av_get_exact_bits_per_sample(codec) > 0) {
    check_length(path_, estimate);
  }
  if (!expected_length_ && estimate > Time{} && estimate <= kLongestRecording) {
    expected_length_ = estimate;
  }
}

std::optional<Time> Container::stated_length() {
  const AVStream& main = *tracks_.all().front();

  // For a WAV or AVI file that was cut short, FFmpeg reports what is left.
  if (is("wav") && av_get_exact_bits_per_sample(main.codecpar->codec_id) > 0) {
    constexpr uint32_t kPlaceholder = 0x7ff00000;  // From here up, written before a size is known.
    const std::string chunk = io_.bytes_at(std::max<int64_t>(end_of_header_ - 8, 0), 8);
    const int64_t bit_rate = main.codecpar->bit_rate;
    if (chunk.size() == 8 && chunk.starts_with("data") && bit_rate > 0) {
      const uint32_t size = AV_RL32(chunk.data() + 4);
      if (size < kPlaceholder) return Time(av_rescale(size, 8'000'000, bit_rate));
    }
  }
  if (is("avi") && tracks_.video != nullptr) {
    constexpr int64_t kPlaceholder = 1 << 30;
    if (main.nb_frames >= kPlaceholder) return std::nullopt;
    return time_from_ticks(main.nb_frames, main.time_base);
  }

  if (format_->duration_estimation_method != AVFMT_DURATION_FROM_STREAM) return std::nullopt;
  if (format_->iformat->flags & AVFMT_TS_DISCONT) return std::nullopt;
  if (is("mov")) {
    Time end{};
    for (const AVStream* stream : tracks_.all()) {
      // A file that is written in fragments lists no frames in its header, and counts from 0.
      const Time start = stream->nb_frames > 0 ? start_of(*stream) : Time{};
      end = std::max(end, start + time_from_ticks(stream->duration, stream->time_base));
    }
    return end - origin_;
  }
  // Some writers count from timestamp 0 and others from the first frame: promise the lesser.
  const Time length = time_from_ticks(format_->duration, kMicroseconds);
  return is("matroska,flv,asf,nut") && length > origin_ ? length - origin_ : length;
}

PacketHandle Container::read() {
  PacketHandle packet = make_packet();
  for (int failures = 0; failures < kMostFailuresInARow;) {
    const int status = av_read_frame(format_.get(), packet.get());
    check_disk();
    if (status == AVERROR_EOF) break;
    if (status < 0) {
      ++failures;
      continue;
    }
    const AVStream* stream = format_->streams[packet->stream_index];
    if (packet->size > 0 &&
        (stream == tracks_.video || std::ranges::count(tracks_.sound, stream))) {
      return packet;
    }
    av_packet_unref(packet.get());
  }
  return nullptr;
}

bool Container::seek(const AVStream& stream, Time time) {
  const int64_t ticks =
      av_rescale_q_rnd((time + origin_).count(), kMicroseconds, stream.time_base, AV_ROUND_DOWN);
  const bool has_arrived =
      av_seek_frame(format_.get(), stream.index, ticks, AVSEEK_FLAG_BACKWARD) >= 0 ||
      av_seek_frame(format_.get(), stream.index, ticks, 0) >= 0;
  check_disk();
  return has_arrived;
}

void Container::check_disk() const {
  if (!io_.failure()) return;
  throw InputError("{}: cannot be read ({}); check the disk or the connection to it", path_,
                   system_message(*io_.failure()));
}

void Container::refuse(std::string_view cause_and_remedy) const {
  check_disk();
  throw InputError("{}: {}", path_, cause_and_remedy);
}

}  // namespace kinlens::media
