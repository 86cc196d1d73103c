#pragma once

#include <string>
#include <string_view>

#include "coding/observation.h"

/// The names in the tracks that describe people. docs/people.md says what each means.
namespace kinlens::interpret {

inline constexpr std::string_view kPeopleTrack = "people";
inline constexpr std::string_view kRepetitiveMovementTrack = "repetitive-movement";

/// The text of an `unobserved` event in which the picture is usable, but shows no person.
inline constexpr std::string_view kNobody = coding::kNobodyInView;

/// Series for the people who are seen most: in body heights per second, and in body heights.
inline std::string movement_track_of(const std::string& who) { return "movement/" + who; }
inline std::string distance_track_of(const std::string& who) { return "distance/" + who; }
inline bool is_series_of_person(std::string_view track) {
  return track.starts_with(movement_track_of("")) || track.starts_with(distance_track_of(""));
}

/// The attributes of a `people` event, which is one person's unbroken time in view. All but the
/// first two are numbers that add up over events, and are left out if they were not measured.
namespace appearance {

inline constexpr const char* kRoleFrom = "role_from";  ///< kGuess or kUser.
inline constexpr const char* kGuess = "guess";
inline constexpr const char* kUser = "user";
inline constexpr const char* kRoleReason = "role_reason";  ///< For a guess, a few plain words.

/// The time in which the body's movement was measured, and the sum of its speed over that time.
inline constexpr const char* kMeasuredSeconds = "measured_seconds";
inline constexpr const char* kMovement = "movement_heights";
inline constexpr const char* kTraveled = "traveled_heights";
/// The time in which the camera was steady enough to know the usual place, and that spent away.
inline constexpr const char* kPlacedSeconds = "placed_seconds";
inline constexpr const char* kAwaySeconds = "away_seconds";
/// The time with another in view, the sum over it of the distance to the nearest, and the part of
/// it within one body height of them.
inline constexpr const char* kCompanySeconds = "company_seconds";
inline constexpr const char* kNearestSum = "nearest_height_seconds";
inline constexpr const char* kNearSeconds = "near_seconds";
/// The same two for the distance to the child.
inline constexpr const char* kWithChildSeconds = "with_child_seconds";
inline constexpr const char* kToChildSum = "to_child_height_seconds";
/// In how many pictures, one a second, the face was looked for, and in how many it was found.
inline constexpr const char* kFaceLooks = "face_looks";
inline constexpr const char* kFacesFound = "faces_found";

}  // namespace appearance

/// The attributes of a `repetitive-movement` event.
namespace bout {

inline constexpr const char* kHz = "hz";
/// Only if there were too few pictures a second to tell this higher rate from `kHz`.
inline constexpr const char* kOrHz = "or_hz";
inline constexpr const char* kCycles = "cycles";
inline constexpr const char* kRegion = "region";

}  // namespace bout

}  // namespace kinlens::interpret
