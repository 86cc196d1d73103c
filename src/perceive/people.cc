#include <algorithm>
#include <opencv2/core.hpp>
#include <utility>

#include "perceive/faces.h"
#include "perceive/follow.h"
#include "perceive/people_records.h"
#include "perceive/perceivers.h"
#include "signal/boxes.h"

namespace kinlens::perceive {
namespace {

using signal::Sighting;

/// A job's length, which is the longest that the detector rests.
constexpr Time kJobLength = 4 * kSecond;
static_assert(Shelf::kPieceLength % kJobLength == Time{});
/// A picture is kept this often in case the detector is needed.
constexpr Time kKeyStep = kSecond / 2;
constexpr int kMostKeptPixels = 1280 * 720;

constexpr float kLeastScore = 0.5F;
/// The most people who are followed at once. The work grows with their number.
constexpr size_t kMostPeople = 20;
/// Shares of a box that lie in another.
constexpr float kCrowded = 0.3F;
constexpr float kContained = 0.7F;

/// The detector knows pictures that were exposed well. Returns false for a blank one.
bool brighten(cv::Mat& rgb) {
  constexpr double kLeastRange = 10;
  constexpr double kBright = 200;
  constexpr double kMostGain = 8;
  double darkest = 0;
  double brightest = 0;
  cv::minMaxIdx(rgb.reshape(1), &darkest, &brightest);
  if (brightest < kBright) rgb *= std::min(kMostGain, kBright / std::max(brightest, 1.0));
  return brightest - darkest >= kLeastRange;
}

std::vector<Sighting> sightings_in(const media::Picture& picture, float aspect,
                                   const models::Detr& detr) {
  cv::Mat rgb = picture.rgb(models::Detr::picture_size(picture.size()));
  std::vector<Sighting> sightings;
  if (!brighten(rgb)) return sightings;
  for (const auto& [shares, score] : detr.people(rgb, kLeastScore)) {
    if (sightings.size() == kMostPeople) break;
    Sighting sighting{.box = signal::scaled(shares, aspect, 1), .score = score};
    const auto nesting = [&](const Sighting& other) {
      return std::max(signal::share_within(sighting.box, other.box),
                      signal::share_within(other.box, sighting.box));
    };
    // A doubtful box within or around a likelier one is a part of that person, or a group.
    const auto is_nested = [&](const Sighting& other) { return nesting(other) > kContained; };
    if (shares.empty() || (score < signal::kSureScore && std::ranges::any_of(sightings, is_nested)))
      continue;
    for (Sighting& other : sightings) {
      if (nesting(other) > kCrowded) other.is_crowded = sighting.is_crowded = true;
    }
    sighting.look = signal::Look::of(
        rgb, signal::scaled(shares, static_cast<float>(rgb.cols), static_cast<float>(rgb.rows)));
    sightings.push_back(sighting);
  }
  return sightings;
}

/// Adds to the legs whose faces are visible in the picture.
void count_faces(const media::Picture& picture, const models::Yunet& detector, std::span<signal::Leg> legs) {
  std::vector<signal::Leg*> shown;
  std::vector<cv::Rect2f> bodies;
  for (signal::Leg& leg : legs) {
    const auto moment = std::ranges::find(leg.moments, picture.time(), [](const signal::BodyMoment& at) { return at.span.end; });
    if (moment == leg.moments.end()) continue;
    shown.push_back(&leg);
    bodies.push_back(signal::scaled(moment->box, 1 / leg.aspect, 1));
  }
  const auto faces = faces_of(detector, picture, bodies);
  for (size_t index = 0; index < shown.size(); ++index) {
    if (!could_show_face(picture.size(), bodies[index])) continue;
    ++shown[index]->face_looks;
    shown[index]->faces_found += faces[index] ? 1 : 0;
  }
}

class People : public Perceiver {
 public:
  People(const Setup& setup, const ModelSet& models) : Perceiver(setup), models_(models) {}

  void take(const media::Picture& picture) override {
    const Time time = picture.time();
    const bool is_joined = last_ && time - last_->time() <= media::kLongestStill;
    if (!is_joined) end_run();
    const bool is_key = !is_joined || time / kKeyStep != last_->time() / kKeyStep;
    const bool shows_faces = models_.has_face_model() && (!is_joined || (time + kKeyStep) / kSecond != (last_->time() + kKeyStep) / kSecond);
    last_ = picture;
    if (time < begin()) return;

    if (frames_.empty()) continues_ = is_joined;
    frames_.push_back({time, picture.gray(signal::body_picture_size(picture.size()))});
    if (is_key) {
      const media::Picture kept = picture.reduced(kMostKeptPixels);
      make_key(kept);
      if (shows_faces && (frames_.size() > 1 || !continues_)) for_faces_.push_back(kept);
    }
    if (time / kJobLength != frames_.front().time / kJobLength) start_job();
  }

  void flush(Time /*duration*/) override { end_run(); }

 private:
  /// Two jobs share the picture at which they meet, and whichever comes first runs the detector.
  void make_key(const media::Picture& kept) {
    const auto aspect = static_cast<float>(frames_.back().gray.size().aspectRatio());
    const auto found = std::make_shared<Lazy<std::vector<Sighting>>>(
        [kept, aspect, &models = models_] {
          return std::make_unique<std::vector<Sighting>>(sightings_in(kept, aspect, *models.detr));
        });
    frames_.back().sightings = [found]() -> const auto& { return **found; };
  }

  /// At the end, and before a gap.
  void end_run() {
    if (frames_.empty() || !last_) return;
    if (!frames_.back().sightings) make_key(last_->reduced(kMostKeptPixels));
    start_job();
    frames_.clear();
  }

  void start_job() {
    const Time first = frames_.front().time;
    jobs().run([frames = std::exchange(frames_, {frames_.back()}),
                continues = std::exchange(continues_, true), for_faces = std::exchange(for_faces_, {}), &models = models_] {
      signal::Sightings sightings = follow(frames, continues);
      for (const media::Picture& picture : for_faces) count_faces(picture, *models.yunet, sightings.legs);
      return sightings;
    },
               [this, first](const signal::Sightings& sightings) {
                 writer().reach(first);
                 append_records(sightings, writer().open_piece().records);
               });
  }

  const ModelSet& models_;
  std::optional<media::Picture> last_;
  std::vector<WatchedFrame> frames_;
  std::vector<media::Picture> for_faces_;  ///< One in the middle of each second.
  bool continues_ = false;
};

}  // namespace

Attributes people_key(const ModelSet& models) {
  Attributes key = models.key_of(models.detr_model);
  key["version"] = "1";
  if (models.has_face_model()) {
    key["faces"] = models.yunet_model.name;
    key["faces_revision"] = models.yunet_model.revision;
    key["faces_version"] = std::to_string(kFacesVersion);
  }
  return key;
}

std::unique_ptr<Perceiver> make_people(const Perceiver::Setup& setup, const ModelSet& models) {
  return std::make_unique<People>(setup, models);
}

}  // namespace kinlens::perceive
