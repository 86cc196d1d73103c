#include "media/ffmpeg.h"

#include <array>

namespace kinlens::media {

FrameHandle make_frame(cv::Size size, AVPixelFormat format) {
  FrameHandle frame = make_frame();
  frame->width = size.width;
  frame->height = size.height;
  frame->format = format;
  if (av_frame_get_buffer(frame.get(), 0) < 0) throw std::bad_alloc();
  return frame;
}

cv::Mat plane_of(const AVFrame& frame, int component) {
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  const int width = AV_CEIL_RSHIFT(frame.width, component == 0 ? 0 : format.log2_chroma_w);
  const int height = AV_CEIL_RSHIFT(frame.height, component == 0 ? 0 : format.log2_chroma_h);
  return {height, width, format.comp[component].depth > 8 ? CV_16U : CV_8U, frame.data[component],
          static_cast<size_t>(frame.linesize[component])};
}

CodecHandle make_decoder(const AVStream& stream) {
  const AVCodec* codec = avcodec_find_decoder(stream.codecpar->codec_id);
  CodecHandle decoder(allocated(avcodec_alloc_context3(codec)));
  if (avcodec_parameters_to_context(decoder.get(), stream.codecpar) < 0) throw std::bad_alloc();
  decoder->pkt_timebase = kMicroseconds;
  return decoder;
}

std::string ffmpeg_message(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return text.data();
}

}  // namespace kinlens::media
