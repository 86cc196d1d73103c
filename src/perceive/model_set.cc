#include "perceive/model_set.h"

#include "core/error.h"
#include "hub/hub.h"

namespace kinlens::perceive {

ModelSet::ModelSet(const ModelOptions& options, Progress downloads)
    : precision(nn::precision_for(options.precision)),
      voice_model(hub::find_model(hub::kVoiceDetector)),
      voice_encoder_model(hub::find_model(hub::kVoiceEncoder)),
      base_whisper_model(hub::find_model(hub::kDefaultWhisper)),
      whisper_model(hub::find_model(options.whisper)),
      siglip_model(hub::find_model(hub::kSiglip)),
      detr_model(hub::find_model(hub::kDetr)),
      yunet_model(hub::find_model(hub::kYunet)),
      voice([this] { return std::make_unique<models::VoiceDetector>(folder_of(voice_model)); }),
      voice_encoder([this] {
        return std::make_unique<models::VoiceEncoder>(folder_of(voice_encoder_model),
                                                      folder_of(base_whisper_model), precision);
      }),
      whisper_config([this] {
        return std::make_unique<models::WhisperConfig>(
            models::WhisperConfig::read(folder_of(whisper_model)));
      }),
      whisper([this] {
        return std::make_unique<models::Whisper>(folder_of(whisper_model), precision);
      }),
      siglip([this] {
        return std::make_unique<models::SiglipPictures>(folder_of(siglip_model), precision);
      }),
      detr([this] { return std::make_unique<models::Detr>(folder_of(detr_model), precision); }),
      yunet([this] { return std::make_unique<models::Yunet>(yunet_folder_->value()); }),
      yunet_folder_([this] {
        const std::scoped_lock lock(download_mutex_);
        return std::make_unique<std::optional<Path>>(
            hub::fetch_along_with(detr_model, yunet_model, downloads_));
      }),
      downloads_(std::move(downloads)) {
  if (&whisper_model == &voice_model || &whisper_model == &voice_encoder_model ||
      &whisper_model == &siglip_model || &whisper_model == &detr_model ||
      &whisper_model == &yunet_model) {
    throw UsageError("{} is not a Whisper model; give a size such as small", options.whisper);
  }
}

Path ModelSet::folder_of(const hub::Model& model) const {
  const std::scoped_lock lock(download_mutex_);
  return hub::fetch(model, downloads_);
}

Attributes ModelSet::key_of(const hub::Model& model) const {
  return {{"model", model.name},
          {"revision", model.revision},
          {"precision", std::string(nn::name_of(precision))}};
}

}  // namespace kinlens::perceive
