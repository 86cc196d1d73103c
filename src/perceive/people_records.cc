#include "perceive/people_records.h"

#include <algorithm>
#include <array>
#include <concepts>
#include <stdexcept>
#include <type_traits>

namespace kinlens::perceive {
namespace {

template <typename Value, typename Type>
concept MaybeConst = std::same_as<std::remove_const_t<Value>, Type>;

// Writing and reading walk the same lists of fields.
void fields(auto& each, MaybeConst<signal::Sighting> auto& sighting) {
  each(sighting.box, sighting.score, sighting.look.weights, sighting.is_crowded, sighting.turns);
}
void fields(auto& each, MaybeConst<signal::BodyFlow> auto& flow) {
  each(flow.distance, flow.parts);
}
void fields(auto& each, MaybeConst<signal::BodyMoment> auto& moment) {
  each(moment.span, moment.box, moment.camera, moment.flow);
}
void fields(auto& each, MaybeConst<signal::Leg> auto& leg) {
  each(leg.from, leg.to, leg.moments, leg.aspect, leg.face_looks, leg.faces_found);
}
void fields(auto& each, MaybeConst<signal::CameraStep> auto& step) { each(step.time, step.shift); }
void fields(auto& each, MaybeConst<signal::Sightings> auto& all) { each(all.legs, all.camera); }

class Writer {
 public:
  explicit Writer(std::string& bytes) : bytes_(bytes) {}

  void operator()(const auto&... values) { (put(values), ...); }

 private:
  void put_bytes(const auto& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof(value));
  }

  template <typename Value>
  void put(const Value& value) {
    if constexpr (requires { fields(*this, value); }) {
      fields(*this, value);
    } else {
      put_bytes(value);
    }
  }

  template <typename Value>
  void put(const std::optional<Value>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  template <typename Value>
  void put(const std::vector<Value>& values) {
    put(static_cast<uint32_t>(values.size()));
    for (const Value& value : values) put(value);
  }

  /// Someone who keeps still has only zeros.
  template <size_t kSize>
  void put(const std::array<float, kSize>& values) {
    const bool has_any = std::ranges::any_of(values, [](float value) { return value != 0; });
    put(has_any);
    if (!has_any) return;
    std::array<cv::hfloat, kSize> halves;
    std::ranges::transform(values, halves.begin(), [](float value) { return cv::hfloat(value); });
    put_bytes(halves);
  }

  std::string& bytes_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes) {}

  bool is_at_end() const { return bytes_.empty(); }
  void operator()(auto&... values) { (get(values), ...); }

 private:
  template <typename Value>
  Value next() {
    if (bytes_.size() < sizeof(Value)) throw std::logic_error("a record of people is cut short");
    Value value;
    bytes_.remove_prefix(bytes_.copy(reinterpret_cast<char*>(&value), sizeof(Value)));
    return value;
  }

  template <typename Value>
  void get(Value& value) {
    if constexpr (requires { fields(*this, value); }) {
      fields(*this, value);
    } else {
      value = next<Value>();
    }
  }

  template <typename Value>
  void get(std::optional<Value>& value) {
    if (next<bool>()) get(value.emplace());
  }

  /// Appends.
  template <typename Value>
  void get(std::vector<Value>& values) {
    const size_t earlier = values.size();
    values.resize(earlier + next<uint32_t>());
    for (Value& value : std::span(values).subspan(earlier)) get(value);
  }

  template <size_t kSize>
  void get(std::array<float, kSize>& values) {
    if (next<bool>()) std::ranges::copy(next<std::array<cv::hfloat, kSize>>(), values.begin());
  }

  std::string_view bytes_;
};

}  // namespace

void append_records(const signal::Sightings& sightings, std::string& records) {
  Writer writer(records);
  writer(sightings);
}

signal::Sightings sightings_in(std::string_view records) {
  signal::Sightings sightings;
  for (Reader reader(records); !reader.is_at_end();) reader(sightings);
  return sightings;
}

}  // namespace kinlens::perceive
