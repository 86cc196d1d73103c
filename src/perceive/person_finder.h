#pragma once

#include <vector>

#include "media/picture.h"
#include "models/detr.h"
#include "signal/sightings.h"

/// Places are in picture heights, and `aspect` is the picture's width in them.
namespace kinlens::perceive {

/// Those whom the detector finds in the whole picture, the likeliest first.
std::vector<signal::Sighting> people_in(const media::Picture& picture, float aspect,
                                        const models::Detr& detr);

/// Those whom it finds in a closer look around a place, after some quarter turns clockwise.
std::vector<signal::Sighting> people_near(const media::Picture& picture, float aspect,
                                          const models::Detr& detr, cv::Rect2f place, int turns);

}  // namespace kinlens::perceive
