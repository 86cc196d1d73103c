#include "nn/packed_matrix.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <oneapi/dnnl/dnnl.hpp>
#include <optional>
#include <tuple>

#include "nn/seven_bit_matrix.h"

namespace kinlens::nn {
namespace {

using Type = dnnl::memory::data_type;
using Layout = dnnl::memory::format_tag;

const dnnl::engine& engine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
}

dnnl::stream& this_threads_stream() {
  thread_local dnnl::stream stream(engine());
  return stream;
}

Type weight_type(PackedMatrix::Kind kind) {
  return kind == PackedMatrix::Kind::kInteger ? Type::s8 : Type::bf16;
}

dnnl::matmul::primitive_desc describe(int64_t rows, const dnnl::memory::desc& weights) {
  const bool integer = weights.get_data_type() == Type::s8;
  const dnnl::memory::dims shape = weights.get_dims();
  dnnl::primitive_attr attributes;
  // A product that owned its scratch memory could not be shared between threads.
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return {engine(),
          {{rows, shape[0]}, integer ? Type::u8 : Type::bf16, Layout::ab},
          weights,
          {{rows, shape[1]}, integer ? Type::s32 : Type::f32, Layout::ab},
          attributes};
}

struct Product {
  dnnl::matmul::primitive_desc description;
  dnnl::matmul code;
};

/// Layers of one shape share their generated code, which lives as long as the process.
const Product& product_for(int64_t rows, const dnnl::memory::desc& weights) {
  static std::mutex mutex;
  static std::map<std::tuple<int64_t, dnnl::memory::dims, Type>, Product> products;
  const std::scoped_lock lock(mutex);
  const std::tuple key(rows, weights.get_dims(), weights.get_data_type());
  if (const auto found = products.find(key); found != products.end()) return found->second;
  const auto description = describe(rows, weights);
  return products.emplace(key, Product{description, dnnl::matmul(description)}).first->second;
}

void* scratch_for(const dnnl::memory::desc& needed) {
  thread_local dnnl::memory scratch;
  if (!scratch || scratch.get_desc().get_size() < needed.get_size()) scratch = {needed, engine()};
  return scratch.get_data_handle();
}

}  // namespace

struct PackedMatrix::State {
  dnnl::memory::desc layout;
  dnnl::memory weights;
  std::optional<SevenBitMatrix> seven_bits;  ///< In place of the others.
};

int64_t PackedMatrix::block_rows(int64_t rows, int64_t most) {
  const int64_t blocks =
      std::max<int64_t>(1, (rows - 1) / std::clamp<int64_t>(most, 1, kMostRows) + 1);
  const int64_t block = (rows + blocks - 1) / blocks;
  const int64_t multiple = (block <= 32 ? 1 : 2) * SevenBitMatrix::kRowMultiple;
  return (block + multiple - 1) / multiple * multiple;
}

PackedMatrix::PackedMatrix(Kind kind, const void* weights, int64_t outputs, int64_t inputs)
    : state_(std::make_unique<State>()) {
  if (kind == Kind::kSevenBits) {
    state_->seven_bits.emplace(static_cast<const int8_t*>(weights), outputs, inputs);
    return;
  }
  const dnnl::memory::dims shape{inputs, outputs};
  dnnl::memory plain({shape, weight_type(kind), Layout::ba}, engine(), const_cast<void*>(weights));
  state_->layout = describe(kMostRows, {shape, weight_type(kind), Layout::any}).weights_desc();
  state_->weights = {state_->layout, engine()};
  dnnl::reorder(plain, state_->weights).execute(this_threads_stream(), plain, state_->weights);
  this_threads_stream().wait();
}

PackedMatrix::~PackedMatrix() = default;

void PackedMatrix::multiply(const void* input, int64_t rows, void* output) const {
  if (state_->seven_bits) {
    state_->seven_bits->multiply(static_cast<const uint8_t*>(input), rows,
                                 static_cast<int32_t*>(output));
    return;
  }
  const auto& [description, code] = product_for(rows, state_->layout);
  const dnnl::memory::desc scratch = description.scratchpad_desc();
  code.execute(this_threads_stream(),
               {{DNNL_ARG_SRC, {description.src_desc(), engine(), const_cast<void*>(input)}},
                {DNNL_ARG_WEIGHTS, state_->weights},
                {DNNL_ARG_DST, {description.dst_desc(), engine(), output}},
                {DNNL_ARG_SCRATCHPAD, {scratch, engine(), scratch_for(scratch)}}});
  this_threads_stream().wait();
}

}  // namespace kinlens::nn
