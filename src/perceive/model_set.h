#pragma once

#include <mutex>
#include <optional>

#include "core/lazy.h"
#include "core/progress.h"
#include "hub/catalog.h"
#include "models/detr.h"
#include "models/siglip.h"
#include "models/voice_detector.h"
#include "models/voice_encoder.h"
#include "models/whisper.h"
#include "models/yunet.h"
#include "perceive/options.h"

namespace kinlens::perceive {

/// The models of a run. Each is fetched and loaded when a recording first needs it, so a cached
/// recording needs none, and a recording without pictures does not need SigLIP.
struct ModelSet {
  /// `downloads` is told of downloads. Throws UsageError.
  ModelSet(const ModelOptions& options, Progress downloads);

  /// Downloads the model if it is missing, one at a time. Throws ModelError.
  Path folder_of(const hub::Model& model) const;

  /// Whether `yunet` can be used. The answer holds for the whole run. Ask before DETR is loaded: if
  /// that is yet to be downloaded, the face model is tried too.
  bool has_face_model() const { return yunet_folder_->has_value(); }

  /// What tells a model's results apart from those of any other.
  Attributes key_of(const hub::Model& model) const;

  nn::Precision precision;
  const hub::Model& voice_model;
  const hub::Model& voice_encoder_model;
  const hub::Model& base_whisper_model;  ///< The voice encoder needs it, whichever transcribes.
  const hub::Model& whisper_model;
  const hub::Model& siglip_model;
  const hub::Model& detr_model;
  const hub::Model& yunet_model;
  Lazy<models::VoiceDetector> voice;
  Lazy<models::VoiceEncoder> voice_encoder;
  Lazy<models::WhisperConfig> whisper_config;
  Lazy<models::Whisper> whisper;
  Lazy<models::SiglipPictures> siglip;
  Lazy<models::Detr> detr;
  Lazy<models::Yunet> yunet;

 private:
  Lazy<std::optional<Path>> yunet_folder_;
  Progress downloads_;
  mutable std::mutex download_mutex_;
};

}  // namespace kinlens::perceive
