#include "cpu/emit/stream.h"

#include <cstddef>

#include "cpu/vector.h"

namespace sessile::cpu {

using enum Stream::Spacing;
using ir::Primitive;

StreamCode::StreamCode(LaneAssembler& code, const Stream& stream, int index)
    : code_(code), stream_(stream), bytes_(element_bytes(stream.dtype)) {
  const uint32_t arguments = kExchangeBytes + index * sizeof(StreamArguments);
  known_step_ = stream.spacing == kAny ? 0 : bytes_ * static_cast<int>(stream.spacing);
  pointers_ = {code.argument(arguments + offsetof(StreamArguments, address)), code.new_integer()};
  row_step_ = code.argument(arguments + offsetof(StreamArguments, row_step));
  column_step_ = code.argument(arguments + offsetof(StreamArguments, column_step));
}

void StreamCode::rewind() { code_.get(pointers_[kStart]).set(pointers_[kCursor]); }

void StreamCode::advance_row(Pointer pointer) {
  if (stream_.moves_by_row) code_.increase_by(pointers_[pointer], row_step_);
}

void StreamCode::advance_columns(Pointer pointer, int count) {
  loaded_.clear();
  const Local local = pointers_[pointer];
  if (known_step_ != 0) code_.increase(local, count * known_step_);
  if (stream_.spacing == kAny)
    code_.get(local).get(column_step_).integer(count).op(Op::kMultiply).op(Op::kAdd).set(local);
}

uint32_t StreamCode::offset_of(Quad quad, int part) const {
  return quad.index * kLaneCount * known_step_ + part * bytes_;
}

// What `offset_of` leaves out of a lane's address. Lanes past the limit repeat the last column.
void StreamCode::push_address(Quad quad, int lane) {
  const int column = lane + (known_step_ == 0 ? quad.index * kLaneCount : 0);
  code_.get(pointers_[kCursor]);
  if (column == 0) return;
  quad.limit ? code_.clamp_below(column, *quad.limit) : code_.integer(column);
  code_.get(column_step_).op(Op::kMultiply).op(Op::kAdd);
}

Local StreamCode::load_vector(uint32_t offset) {
  for (const auto& [known, local] : loaded_) {
    if (known == offset) return local;
  }
  code_.get(pointers_[kCursor]).memory(Simd::kLoad, offset);
  return loaded_.emplace_back(offset, code_.keep_vector()).second;
}

// The elements side by side, as they would lie in a dense buffer.
Lanes StreamCode::load_raw(Quad quad, int part) {
  const int halves = half_count(stream_.dtype);
  const int lanes = kLaneCount / halves;
  Lanes raw{stream_.dtype};
  for (int half = 0; half < halves; ++half) {
    Local& vector = raw.halves[half];
    if (stream_.spacing == kDense) {  // Buffers are padded, so this may pass the limit.
      vector = load_vector(offset_of(quad, part) + half * kVectorBytes);
    } else if (stream_.spacing == kPaired && !quad.limit) {
      const uint32_t offset = offset_of(quad, 0) + 2 * half * kVectorBytes;
      const Local first = load_vector(offset);
      const Local second = load_vector(offset + kVectorBytes);
      vector = halves == 2 ? code_.shuffled(first, second, {part, part + 2}, bytes_)
                           : code_.shuffled(first, second, {part, part + 2, part + 4, part + 6}, bytes_);
    } else if (stream_.spacing == kNone && half == 1) {
      vector = raw.halves[0];
    } else {
      push_address(stream_.spacing == kNone ? Quad{} : quad, half * lanes);
      code_.memory(sized(Simd::kLoadSplat, bytes_), offset_of(quad, part));
      vector = code_.keep_vector();
      for (int lane = 1; lane < lanes && stream_.spacing != kNone; ++lane) {
        push_address(quad, half * lanes + lane);
        code_.get(vector).memory_lane(sized(Simd::kLoadLane, bytes_), offset_of(quad, part), lane).set(vector);
      }
    }
  }
  return raw;
}

Lanes StreamCode::load(Quad quad, int part) {
  if (stream_.is_positions) {
    push_address(quad, 0);
    const Lanes first = code_.spread(code_.keep_integer());
    const Lanes steps = code_.compute(Primitive::kMultiply, code_.spread(column_step_), code_.lane_numbers());
    return code_.compute(Primitive::kAdd, first, steps);
  }
  Lanes value = load_raw(quad, part);
  Local& vector = value.halves[0];
  const int unsigned_form = is_unsigned(value.dtype) ? 2 : 0;
  if (bytes_ == 1) vector = code_.converted(vector, Simd::kExtend8 + unsigned_form);
  if (bytes_ <= 2) vector = code_.converted(vector, Simd::kExtend16 + unsigned_form);
  return stored_form(value);
}

// Negation turns a bool of 0 or 1 into a mask, and back.
Lanes StreamCode::stored_form(const Lanes& value) {
  return value.dtype == kBool ? code_.compute(Primitive::kNegate, value, value) : value;
}

void StreamCode::store_dense(uint32_t offset, const Lanes& value) {
  if (bytes_ < 4) {
    const int spacing = 4 / bytes_;
    const Local vector = value.halves[0];
    const Local packed = code_.shuffled(vector, vector, {0, spacing, 2 * spacing, 3 * spacing}, bytes_);
    code_.get(pointers_[kCursor]).get(packed).memory_lane(sized(Simd::kStoreLane, kLaneCount * bytes_), offset, 0);
    return;
  }
  for (int half = 0; half < half_count(value.dtype); ++half) {
    code_.get(pointers_[kCursor]).get(value.halves[half]).memory(Simd::kStore, offset + half * kVectorBytes);
  }
}

void StreamCode::store_lane(Quad quad, int part, const Lanes& value, int lane) {
  const int lanes = kLaneCount / half_count(value.dtype);
  push_address({quad.index}, lane);
  code_.get(value.halves[lane / lanes]);
  code_.memory_lane(sized(Simd::kStoreLane, bytes_), offset_of(quad, part),
                    lane % lanes * kVectorBytes / lanes / bytes_);
}

void StreamCode::store(Quad quad, int part, const Lanes& value) {
  const Lanes stored = stored_form(value);
  const bool is_dense = stream_.spacing == kDense;
  if (is_dense && !quad.limit) return store_dense(offset_of(quad, part), stored);
  code_.begin(Op::kBlock);
  if (is_dense) {
    code_.get(*quad.limit).integer(kLaneCount - 1).op(Op::kGreater).begin(Op::kIf);
    store_dense(offset_of(quad, part), stored);
    code_.op(Op::kBranch, 1).end();
  }
  for (int lane = 0; lane < kLaneCount - is_dense; ++lane) {
    if (lane > 0 && quad.limit) code_.get(*quad.limit).integer(lane + 1).op(Op::kLess).op(Op::kBranchIf, 0);
    store_lane(quad, part, stored, lane);
  }
  code_.end();
}

void StreamCode::store_pairs(Quad quad, const Lanes& first, const Lanes& second) {
  if (quad.limit) {
    store(quad, 0, first);
    return store(quad, 1, second);
  }
  for (int i = 0; i < 2 * half_count(first.dtype); ++i) {
    const int side = i % 2;
    code_.get(pointers_[kCursor]).get(first.halves[i / 2]).get(second.halves[i / 2]);
    bytes_ == 8 ? code_.shuffle({side, side + 2}, bytes_)
                : code_.shuffle({2 * side, 2 * side + 4, 2 * side + 1, 2 * side + 5}, bytes_);
    code_.memory(Simd::kStore, offset_of(quad, 0) + i * kVectorBytes);
  }
}

void StreamCode::store_first_lane(int part, const Lanes& value) { store_lane({}, part, stored_form(value), 0); }

}  // namespace sessile::cpu
