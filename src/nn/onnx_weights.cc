#include "nn/onnx_weights.h"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "core/error.h"

namespace kinlens::nn {
namespace {

// Field numbers from onnx.proto: of a model, of a graph, and of a tensor.
constexpr uint64_t kGraph = 7;
constexpr uint64_t kInitializer = 5;
constexpr uint64_t kDataType = 2;
constexpr uint64_t kName = 8;
constexpr uint64_t kRawData = 9;
constexpr uint64_t kFloat32 = 1;

struct Field {
  uint64_t number = 0;
  uint64_t integer = 0;
  std::string_view bytes;
};

/// Splits one Protocol Buffers message into its fields.
std::vector<Field> fields_of(std::string_view message, const Path& file) {
  const auto damaged = [&] { return ModelError("{}: is not an ONNX file, or is damaged", file); };
  const auto take = [&](uint64_t count) {
    if (count > message.size()) throw damaged();
    const std::string_view taken = message.substr(0, count);
    message.remove_prefix(count);
    return taken;
  };
  const auto take_integer = [&] {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(take(1).front());
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    throw damaged();
  };

  enum WireType : uint8_t { kInteger = 0, kEightBytes = 1, kCounted = 2, kFourBytes = 5 };
  std::vector<Field> fields;
  while (!message.empty()) {
    const uint64_t tag = take_integer();
    Field& field = fields.emplace_back(Field{.number = tag >> 3});
    switch (tag & 7) {
      case kInteger:
        field.integer = take_integer();
        break;
      case kEightBytes:
        take(8);
        break;
      case kCounted:
        field.bytes = take(take_integer());
        break;
      case kFourBytes:
        take(4);
        break;
      default:
        throw damaged();
    }
  }
  return fields;
}

Field field_of(const std::vector<Field>& fields, uint64_t number) {
  const auto found = std::ranges::find(fields, number, &Field::number);
  return found == fields.end() ? Field{} : *found;
}

std::string contents_of(const Path& file) {
  try {
    return read_file(file);
  } catch (const InputError& error) {
    throw ModelError("{}", error.what());
  }
}

}  // namespace

OnnxWeights::OnnxWeights(const Path& file) : file_(file) {
  const std::string contents = contents_of(file);
  for (const Field& part : fields_of(field_of(fields_of(contents, file), kGraph).bytes, file)) {
    if (part.number != kInitializer) continue;
    const std::vector<Field> tensor = fields_of(part.bytes, file);
    if (field_of(tensor, kDataType).integer != kFloat32) continue;
    const std::string_view raw = field_of(tensor, kRawData).bytes;
    std::vector<float> values(raw.size() / sizeof(float));
    std::copy_n(raw.begin(), values.size() * sizeof(float), reinterpret_cast<char*>(values.data()));
    values_.emplace(field_of(tensor, kName).bytes, std::move(values));
  }
}

std::span<const float> OnnxWeights::values(const std::string& name, size_t count) const {
  const auto found = values_.find(name);
  if (found == values_.end() || found->second.size() != count) {
    throw ModelError("{}: has no weights '{}' of {} values; it holds another model", file_, name,
                     count);
  }
  return found->second;
}

}  // namespace kinlens::nn
