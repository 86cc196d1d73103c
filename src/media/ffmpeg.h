#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <new>
#include <opencv2/core/mat.hpp>
#include <string>

/// FFmpeg's headers, and an owning type for each of its handles. Private to this module.
namespace kinlens::media {

template <auto kFree>
struct FreeWith {
  void operator()(auto* handle) const { kFree(&handle); }
};

using CodecHandle = std::unique_ptr<AVCodecContext, FreeWith<avcodec_free_context>>;
using FrameHandle = std::unique_ptr<AVFrame, FreeWith<av_frame_free>>;
using PacketHandle = std::unique_ptr<AVPacket, FreeWith<av_packet_free>>;
using ResamplerHandle = std::unique_ptr<SwrContext, FreeWith<swr_free>>;
using ScalerHandle = std::unique_ptr<SwsContext, FreeWith<sws_free_context>>;

/// The time base of `Time`.
inline constexpr AVRational kMicroseconds{1, 1'000'000};

/// Passes on what an allocating function returned, unless that is null.
template <typename T>
T* allocated(T* pointer) {
  if (pointer == nullptr) throw std::bad_alloc();
  return pointer;
}

inline FrameHandle make_frame() { return FrameHandle(allocated(av_frame_alloc())); }
inline PacketHandle make_packet() { return PacketHandle(allocated(av_packet_alloc())); }

/// A frame with room for its pixels.
FrameHandle make_frame(cv::Size size, AVPixelFormat format);

/// One component (0 for Y, 1 for U, 2 for V) of a frame that has a plane for each. Not a copy.
cv::Mat plane_of(const AVFrame& frame, int component);

/// A decoder for the stream, not yet opened, for packets that are timed in microseconds.
CodecHandle make_decoder(const AVStream& stream);

/// FFmpeg's words for one of its error codes.
std::string ffmpeg_message(int code);

}  // namespace kinlens::media
