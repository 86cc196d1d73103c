#pragma once

#include <memory>

#include "perceive/model_set.h"
#include "perceive/perceiver.h"

/// What each perceiver finds is described with its field of Percepts.
namespace kinlens::perceive {

std::unique_ptr<Perceiver> make_loudness(const Perceiver::Setup& setup);
std::unique_ptr<Perceiver> make_sound_features(const Perceiver::Setup& setup,
                                               const ModelSet& models);
std::unique_ptr<Perceiver> make_speech(const Perceiver::Setup& setup, const ModelSet& models,
                                       const SpeechOptions& options);

std::unique_ptr<Perceiver> make_contrast(const Perceiver::Setup& setup);
std::unique_ptr<Perceiver> make_motion(const Perceiver::Setup& setup);
Attributes people_key(const ModelSet& models, bool finds_faces);
std::unique_ptr<Perceiver> make_people(const Perceiver::Setup& setup, const ModelSet& models,
                                       bool finds_faces);
std::unique_ptr<Perceiver> make_scene_features(const Perceiver::Setup& setup,
                                               const ModelSet& models, const SceneOptions& options);

}  // namespace kinlens::perceive
