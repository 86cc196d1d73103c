#include "media/decoded_frame.h"

#include <algorithm>
#include <array>
#include <deque>
#include <opencv2/imgproc.hpp>
#include <stdexcept>
#include <utility>

#include "media/shrink.h"
#include "media/tone_map.h"

namespace kinlens::media {
namespace {

const AVPixFmtDescriptor& format_of(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

void crop(AVFrame& frame, cv::Rect part) {
  if (part.size() == cv::Size(frame.width, frame.height)) return;
  frame.crop_left = part.x;
  frame.crop_top = part.y;
  frame.crop_right = frame.width - part.br().x;
  frame.crop_bottom = frame.height - part.br().y;
  av_frame_apply_cropping(&frame, AV_FRAME_CROP_UNALIGNED);
}

void keep_first_field(AVFrame& frame) {
  if (!(frame.flags & AV_FRAME_FLAG_INTERLACED) || frame.height < 4) return;
  const bool top_first = frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
  const int planes = av_pix_fmt_count_planes(static_cast<AVPixelFormat>(frame.format));
  for (int plane = 0; plane < planes; ++plane) {
    if (!top_first) frame.data[plane] += frame.linesize[plane];
    frame.linesize[plane] *= 2;
  }
  frame.height = frame.height / 4 * 2;
  frame.flags &= ~AV_FRAME_FLAG_INTERLACED;
}

// Setting a scaler up costs as much as several frames, so each thread keeps its last few.
SwsContext& scaler_for(const AVFrame& source, const AVFrame& target) {
  constexpr size_t kKept = 8;
  using Key = std::array<int, 6>;
  thread_local std::deque<std::pair<Key, ScalerHandle>> scalers;
  const Key key{source.width, source.height, source.format,
                target.width, target.height, target.format};
  for (const auto& [known, scaler] : scalers) {
    if (known == key) return *scaler;
  }
  if (scalers.size() == kKept) scalers.pop_front();
  SwsContext& scaler = *scalers.emplace_back(key, allocated(sws_alloc_context())).second;
  const bool is_gray = target.format == AV_PIX_FMT_GRAY8;
  scaler.flags = (is_gray ? SWS_AREA : SWS_BICUBIC) | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP |
                 SWS_ACCURATE_RND;
  // The Catmull-Rom spline, which is Pillow's bicubic.
  scaler.scaler_params[0] = 0;
  scaler.scaler_params[1] = 0.5;
  scaler.dither = SWS_DITHER_NONE;
  scaler.threads = 1;
  return scaler;
}

// Changes the size, the matrix and the range, but leaves the transfer curve and primaries alone.
FrameHandle converted(const AVFrame& frame, cv::Size size, AVPixelFormat format) {
  const FrameHandle source(allocated(av_frame_clone(&frame)));
  av_frame_side_data_free(&source->side_data, &source->nb_side_data);
  FrameHandle target = make_frame();
  source->color_primaries = target->color_primaries = AVCOL_PRI_BT709;
  source->color_trc = target->color_trc = AVCOL_TRC_BT709;
  target->width = size.width;
  target->height = size.height;
  target->format = format;
  const int status = sws_scale_frame(&scaler_for(*source, *target), target.get(), source.get());
  if (status < 0) throw std::runtime_error("cannot convert a picture: " + ffmpeg_message(status));
  target->color_trc = frame.color_trc;
  return target;
}

cv::Mat convert(const AVFrame& frame, cv::Size size, AVPixelFormat format, int mat_type) {
  const FrameHandle target = converted(frame, size, format);
  return cv::Mat(size, mat_type, target->data[0], target->linesize[0]).clone();
}

cv::Mat rgb_of(const AVFrame& frame, cv::Size size) {
  if (!is_hdr(frame.color_trc)) return convert(frame, size, AV_PIX_FMT_RGB24, CV_8UC3);
  return tone_map(convert(frame, size, AV_PIX_FMT_RGB48, CV_16UC3), frame.color_trc);
}

/// An unfilled frame whose samples mean what those of `model` do.
FrameHandle frame_like(const AVFrame& model, cv::Size size, AVPixelFormat format) {
  FrameHandle frame = make_frame(size, format);
  frame->color_range = model.color_range;
  frame->colorspace = model.colorspace;
  frame->color_trc = model.color_trc;
  return frame;
}

int bits_of(const AVFrame& frame, int component) { return format_of(frame).comp[component].depth; }

/// The nearest whole pixels, and at least one, for a part that lies within the picture.
cv::Rect pixels_of(cv::Rect2f part, cv::Size size) {
  const int left = std::clamp(cvRound(part.x * size.width), 0, size.width - 1);
  const int top = std::clamp(cvRound(part.y * size.height), 0, size.height - 1);
  return {cv::Point(left, top),
          cv::Point(std::clamp(cvRound(part.br().x * size.width), left + 1, size.width),
                    std::clamp(cvRound(part.br().y * size.height), top + 1, size.height))};
}

/// Averages where `target` has fewer samples, and interpolates where it has more.
void stretch_plane(const cv::Mat& plane, int bits, cv::Mat target) {
  const cv::Size shrunk(std::min(plane.cols, target.cols), std::min(plane.rows, target.rows));
  cv::resize(shrink_plane(plane, bits, shrunk), target, target.size(), 0, 0, cv::INTER_CUBIC);
}

// Parts come in every size, and a scaler for each would cost more than its work. So the planes are
// stretched here, and the scaler sees only the size that the caller asked for.
cv::Mat rgb_of_planes(const AVFrame& frame, cv::Rect2f part, cv::Size size, cv::Rect place) {
  const FrameHandle stretched = frame_like(frame, size, AV_PIX_FMT_YUV444P);
  for (const int component : {0, 1, 2}) {
    const cv::Mat plane = plane_of(frame, component);
    cv::Mat target = plane_of(*stretched, component);
    target.setTo(0);
    stretch_plane(plane(pixels_of(part, plane.size())), bits_of(frame, component), target(place));
  }
  return rgb_of(*stretched, size)(place);
}

cv::Mat rgb_of_part(const AVFrame& frame, cv::Rect2f part, cv::Size size) {
  const cv::Rect near = pixels_of(part, {frame.width, frame.height});
  const FrameHandle cut(allocated(av_frame_clone(&frame)));
  // An odd corner would part the pixels that share a color sample.
  crop(*cut, {cv::Point(near.x & ~1, near.y & ~1), near.br()});
  return rgb_of(*cut, size);
}

}  // namespace

AVColorSpace color_matrix(AVColorSpace stated, AVColorTransferCharacteristic transfer,
                          cv::Size size) {
  constexpr std::array kKnown{AVCOL_SPC_BT709,     AVCOL_SPC_BT470BG, AVCOL_SPC_SMPTE170M,
                              AVCOL_SPC_SMPTE240M, AVCOL_SPC_FCC,     AVCOL_SPC_BT2020_NCL};
  if (std::ranges::count(kKnown, stated) > 0) return stated;
  if (is_hdr(transfer)) return AVCOL_SPC_BT2020_NCL;
  return std::min(size.width, size.height) > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

DecodedFrame::DecodedFrame(FrameHandle frame, const AVStream& stream)
    : pixels(std::move(frame)),
      orientation(Orientation::of(stream)),
      displayed_size(media::displayed_size(stream, {pixels->width, pixels->height},
                                           pixels->sample_aspect_ratio)) {
  // Uncompressed AVI is stored from the bottom up, which a cv::Mat cannot describe.
  if (pixels->linesize[0] < 0) {
    const FrameHandle shared(allocated(av_frame_clone(pixels.get())));
    if (av_frame_make_writable(pixels.get()) < 0) throw std::bad_alloc();
  }
  if (pixels->color_range != AVCOL_RANGE_JPEG) pixels->color_range = AVCOL_RANGE_MPEG;
  pixels->colorspace =
      color_matrix(pixels->colorspace, pixels->color_trc, {pixels->width, pixels->height});
  crop(*pixels, visible_part(stream, {pixels->width, pixels->height}));
  keep_first_field(*pixels);
}

DecodedFrame::DecodedFrame(const DecodedFrame& large, cv::Size size)
    : orientation(large.orientation), displayed_size(size) {
  const AVFrame& frame = *large.pixels;
  const cv::Size wanted = orientation.turned(size);
  const cv::Size stored(std::min(wanted.width, frame.width), std::min(wanted.height, frame.height));
  if (!large.has_planes()) {
    pixels =
        converted(frame, stored, is_hdr(frame.color_trc) ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24);
    return;
  }
  pixels = frame_like(frame, stored, AV_PIX_FMT_YUV420P);
  for (const int component : {0, 1, 2}) {
    stretch_plane(plane_of(frame, component), bits_of(frame, component),
                  plane_of(*pixels, component));
  }
}

cv::Mat DecodedFrame::rgb(cv::Size size) const {
  return orientation.upright(rgb_of(*pixels, orientation.turned(size)));
}

cv::Mat DecodedFrame::rgb(cv::Rect2f part, cv::Size size) const {
  const cv::Rect2f asked = orientation.stored(part);
  const cv::Rect2f seen = asked & cv::Rect2f(0, 0, 1, 1);
  cv::Mat result = cv::Mat::zeros(orientation.turned(size), CV_8UC3);
  if (!seen.empty()) {
    const cv::Rect place =
        pixels_of({(seen.x - asked.x) / asked.width, (seen.y - asked.y) / asked.height,
                   seen.width / asked.width, seen.height / asked.height},
                  result.size());
    const cv::Mat colors = has_planes() ? rgb_of_planes(*pixels, seen, result.size(), place)
                                        : rgb_of_part(*pixels, seen, place.size());
    colors.copyTo(result(place));
  }
  return orientation.upright(result);
}

cv::Mat DecodedFrame::gray(cv::Size size) const {
  if (has_plane(0)) return component(0, size);
  return orientation.upright(convert(*pixels, orientation.turned(size), AV_PIX_FMT_GRAY8, CV_8U));
}

bool DecodedFrame::has_plane(int component) const {
  constexpr uint64_t kNotPlainYuv = AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BE |
                                    AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_FLOAT;
  const AVPixFmtDescriptor& format = format_of(*pixels);
  if ((format.flags & kNotPlainYuv) || component >= format.nb_components) return false;
  const AVComponentDescriptor& layout = format.comp[component];
  return layout.plane == component && layout.shift == 0 && layout.depth >= 8 &&
         layout.step == (layout.depth > 8 ? 2 : 1);
}

cv::Mat DecodedFrame::component(int component, cv::Size size) const {
  return orientation.upright(shrink_plane(plane_of(*pixels, component), bits_of(*pixels, component),
                                          orientation.turned(size)));
}

}  // namespace kinlens::media
