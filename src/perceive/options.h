#pragma once

#include <string>

#include "core/options.h"
#include "hub/catalog.h"

// See Note [Options are declared once].
namespace kinlens::perceive {

struct SpeechOptions {
  std::string language;
  int beams = 5;
  double pause = 0.8;

  static void describe(auto& field) {
    field("language", &SpeechOptions::language,
          "The spoken language, as a code such as en or es. Without it, each recording's is "
          "detected.");
    field("beams", &SpeechOptions::beams, Between{1, 10},
          "The most readings of an utterance that are weighed at once.");
    field("pause", &SpeechOptions::pause, Between{0.1, 3},
          "The seconds of silence that end an utterance.");
  }
};

struct SceneOptions {
  double reuse = 1;

  static void describe(auto& field) {
    field("scene-reuse", &SceneOptions::reuse, Between{0, 10},
          "How much a picture may change and still keep the features of the one before, as a "
          "multiple of the usual amount. With 0, every second is computed.");
  }
};

struct ModelOptions {
  std::string whisper{hub::kDefaultWhisper};
  std::string precision = "auto";

  static void describe(auto& field) {
    field("whisper", &ModelOptions::whisper,
          "The speech model: a size such as small, a name from 'models list', or a folder.");
    field("precision", &ModelOptions::precision,
          "The models' arithmetic: auto (the fastest here), int8, bf16 or fp32.");
  }
};

struct Options {
  bool hears_speech = true;
  bool finds_people = true;  ///< Measuring movement finds them in any case.
  bool measures_movement = true;
  bool describes_scenes = true;
  SpeechOptions speech;
  SceneOptions scenes;
  ModelOptions models;

  bool needs_people() const { return finds_people || measures_movement; }
};

}  // namespace kinlens::perceive
