#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "signal/boxes.h"
#include "signal/sightings.h"

namespace kinlens::test {

inline constexpr float kRoomAspect = 16.F / 9;

/// Someone upright, with the middle of their feet at that place.
inline cv::Rect2f standing(float x, float y = 0.9F, float height = 0.5F) {
  return {x - 0.18F * height, y - height, 0.36F * height, height};
}

struct Walker {
  /// The box at a time in seconds, while the detector finds them.
  std::function<std::optional<cv::Rect2f>(float)> box;
  size_t clothes = 0;
  float speed = 0.1F;  ///< Of the flow, in picture heights a second.
  float score = 1;
};

/// What a faultless follower gives, with a sighting each half second and a picture each tenth.
inline signal::Sightings sightings_of(const std::vector<Walker>& walkers, int seconds) {
  constexpr Time kTenth = std::chrono::milliseconds(100);
  signal::Sightings found;
  for (int tenth = 0; tenth <= 10 * seconds; tenth += 5) {
    const auto box_of = [&](const Walker& walker, int before) {
      return tenth < before ? std::nullopt : walker.box(static_cast<float>(tenth - before) / 10);
    };
    for (const Walker& walker : walkers) {
      const auto box = box_of(walker, 0);
      if (!box) continue;
      signal::Sighting sighting{.box = *box, .score = walker.score};
      for (size_t part = 0; part < signal::Look::kParts; ++part)
        sighting.look.weights[part * signal::Look::kColors + walker.clothes] = 1;
      sighting.is_crowded = std::ranges::any_of(walkers, [&](const Walker& other) {
        return &other != &walker &&
               signal::overlap(*box, box_of(other, 0).value_or(cv::Rect2f())) > 0.1;
      });
      signal::Leg leg{.to = sighting, .aspect = kRoomAspect};
      if (const auto before = box_of(walker, 5)) leg.from = signal::Sighting{.box = *before};
      for (int before = leg.from ? 4 : 0; before >= 0; --before) {
        const Time time = (tenth - before) * kTenth;
        leg.moments.push_back({.span = {time - kTenth, time},
                               .box = box_of(walker, before).value_or(*box),
                               .flow = signal::BodyFlow{.distance = walker.speed / 10}});
      }
      found.legs.push_back(std::move(leg));
    }
  }
  return found;
}

}  // namespace kinlens::test
