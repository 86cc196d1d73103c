#include "media/preview.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>

#include "media/shrink.h"
#include "media/tone_map.h"

namespace kinlens::media {
namespace {

using namespace std::chrono_literals;

constexpr double kLongSide = 640;
constexpr double kShortSide = 360;
constexpr AVRational kVideoTimeBase{1, 90'000};
constexpr Time kShortestFrame = 27ms;  // Keeps every frame of 30 a second, despite jitter.
constexpr Time kKeyframeEvery = 1500ms;

using Planes = std::array<cv::Mat, 3>;

// 4:2:0 needs even sides.
cv::Size scaled_evenly(cv::Size size, double scale) {
  const auto even = [&](int side) {
    return std::max(static_cast<int>(side * scale + 0.01) & ~1, 2);
  };
  return {even(size.width), even(size.height)};
}

bool is_bt601(AVColorSpace matrix) {
  return matrix == AVCOL_SPC_SMPTE170M || matrix == AVCOL_SPC_BT470BG;
}

// Whether the frame's planes can be shrunk as they are.
bool suits(const DecodedFrame& frame, AVColorSpace matrix) {
  const AVColorSpace own = frame.pixels->colorspace;
  return frame.has_planes() && !is_hdr(frame.pixels->color_trc) &&
         (is_bt601(own) ? is_bt601(matrix) : own == matrix);
}

Planes shrunk_planes(const DecodedFrame& frame, cv::Size size) {
  Planes planes{frame.component(0, size), frame.component(1, size / 2),
                frame.component(2, size / 2)};
  if (frame.pixels->color_range == AVCOL_RANGE_JPEG) {
    planes[0].convertTo(planes[0], CV_8U, 219 / 255.0, 16);
    for (const int chroma : {1, 2}) {
      planes[chroma].convertTo(planes[chroma], CV_8U, 224 / 255.0, 128 * (1 - 224 / 255.0));
    }
  }
  return planes;
}

Planes planes_of_rgb(const cv::Mat& rgb, AVColorSpace matrix) {
  const float r = is_bt601(matrix) ? 0.299F : 0.2126F;
  const float b = is_bt601(matrix) ? 0.114F : 0.0722F;
  const float g = 1 - r - b;
  const float y = 219 / 255.0F;
  const float u = 112 / 255.0F / (1 - b);
  const float v = 112 / 255.0F / (1 - r);
  const cv::Matx34f yuv_from_rgb(y * r, y * g, y * b, 16,           //
                                 -u * r, -u * g, u * (1 - b), 128,  //
                                 v * (1 - r), -v * g, -v * b, 128);
  cv::Mat yuv;
  cv::transform(rgb, yuv, yuv_from_rgb);
  Planes planes;
  cv::split(yuv, planes.data());
  for (const int chroma : {1, 2}) planes[chroma] = shrink_plane(planes[chroma], 8, rgb.size() / 2);
  return planes;
}

}  // namespace

Preview::Preview(const Path& path, const Tracks& tracks) : writer_(path) {
  if (tracks.video != nullptr) set_up_video(*tracks.video);
  if (!tracks.sound.empty()) set_up_sound();
  writer_.start();
}

void Preview::set_up_video(const AVStream& source) {
  const cv::Size displayed = displayed_size(source);
  const auto [short_side, long_side] = std::minmax(displayed.width, displayed.height);
  const cv::Size size =
      scaled_evenly(displayed, std::min({1.0, kLongSide / long_side, kShortSide / short_side}));
  const AVCodecParameters& stored = *source.codecpar;
  const AVColorSpace matrix =
      color_matrix(stored.color_space, stored.color_trc, {stored.width, stored.height});

  video_ = &writer_.add_track("libx264");
  video_->width = size.width;
  video_->height = size.height;
  video_->pix_fmt = AV_PIX_FMT_YUV420P;
  video_->color_range = AVCOL_RANGE_MPEG;
  video_->colorspace = is_bt601(matrix) ? AVCOL_SPC_SMPTE170M : AVCOL_SPC_BT709;
  video_->color_primaries = AVCOL_PRI_BT709;
  video_->color_trc = AVCOL_TRC_BT709;
  video_->time_base = kVideoTimeBase;
  video_->framerate = {30, 1};
  video_->flags |= AV_CODEC_FLAG_FRAME_DURATION;
  av_opt_set(video_->priv_data, "preset", "ultrafast", 0);
  av_opt_set(video_->priv_data, "tune", "zerolatency", 0);
  av_opt_set(video_->priv_data, "crf", "27", 0);
  av_opt_set(video_->priv_data, "forced-idr", "1", 0);
}

void Preview::set_up_sound() {
  sound_ = &writer_.add_track("aac");
  sound_->sample_fmt = AV_SAMPLE_FMT_FLTP;
  sound_->sample_rate = kSampleRate;
  sound_->ch_layout = AV_CHANNEL_LAYOUT_MONO;
  sound_->time_base = {1, kSampleRate};
  sound_->bit_rate = 48'000;
  av_opt_set(sound_->priv_data, "aac_coder", "fast", 0);
}

void Preview::add(const DecodedFrame& frame, Interval span) {
  if (last_picture_ && span.begin - *last_picture_ < kShortestFrame) return;
  const FrameHandle picture = draw(frame);
  // Players disagree about a track that starts late, so the first frame also fills the lead-in.
  if (!last_picture_ && span.begin >= 1ms) write_picture(*picture, {Time{}, span.begin});
  write_picture(*picture, span);
}

void Preview::add(const Sound& sound) {
  samples_.insert(samples_.end(), sound.samples.begin(), sound.samples.end());
  while (std::ssize(samples_) >= sound_->frame_size) write_samples(sound_->frame_size);
}

void Preview::commit() {
  if (!samples_.empty()) write_samples(samples_.size());
  writer_.commit();
}

FrameHandle Preview::draw(const DecodedFrame& frame) const {
  FrameHandle picture = make_frame();
  picture->width = video_->width;
  picture->height = video_->height;
  picture->format = video_->pix_fmt;
  if (av_frame_get_buffer(picture.get(), 0) < 0) throw std::bad_alloc();

  // A frame of another shape, as after a phone was turned, is centered between black bars.
  const cv::Size canvas(video_->width, video_->height);
  const cv::Size2d own = frame.displayed_size;
  cv::Size size = scaled_evenly(frame.displayed_size,
                                std::min(canvas.width / own.width, canvas.height / own.height));
  if (canvas.width - size.width <= 4 && canvas.height - size.height <= 4) size = canvas;

  const Planes planes = suits(frame, video_->colorspace)
                            ? shrunk_planes(frame, size)
                            : planes_of_rgb(frame.rgb(size), video_->colorspace);
  for (int index = 0; index < 3; ++index) {
    const int step = index == 0 ? 1 : 2;
    cv::Mat target(canvas / step, CV_8U, picture->data[index], picture->linesize[index]);
    if (size != canvas) target = index == 0 ? 16 : 128;
    const cv::Point corner((canvas - size) / 4 * 2 / step);
    planes[index].copyTo(target(cv::Rect(corner, size / step)));
  }
  return picture;
}

void Preview::write_picture(AVFrame& picture, Interval span) {
  const bool is_key = !last_key_ || span.begin - *last_key_ >= kKeyframeEvery;
  if (is_key) last_key_ = span.begin;
  last_picture_ = span.begin;
  picture.pict_type = is_key ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
  // Rounded down, so that a seek to a picture's time shows that picture.
  picture.pts = av_rescale_q_rnd(span.begin.count(), kMicroseconds, kVideoTimeBase, AV_ROUND_DOWN);
  picture.duration = av_rescale_q(span.duration().count(), kMicroseconds, kVideoTimeBase);
  writer_.write(*video_, picture);
}

void Preview::write_samples(size_t count) {
  const FrameHandle frame = make_frame();
  frame->nb_samples = static_cast<int>(count);
  frame->format = sound_->sample_fmt;
  frame->ch_layout = sound_->ch_layout;
  frame->pts = samples_written_;
  if (av_frame_get_buffer(frame.get(), 0) < 0) throw std::bad_alloc();
  std::copy_n(samples_.begin(), count, reinterpret_cast<float*>(frame->data[0]));
  samples_.erase(samples_.begin(), samples_.begin() + frame->nb_samples);
  samples_written_ += frame->nb_samples;
  writer_.write(*sound_, *frame);
}

}  // namespace kinlens::media
