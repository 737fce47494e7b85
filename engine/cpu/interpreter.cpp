// Runs a Loop a tile at a time, with the reduced axes innermost.
#include <algorithm>

#include "cpu/cells.h"
#include "cpu/step.h"

namespace sessile::cpu {
namespace {

using ir::Combine;
using ir::Primitive;

// Where an access stands, and how far it moves when each axis advances and those inside it start again.
struct Cursor {
  int64_t position = 0;
  Dims jumps;
};

// A reduction under way. Float sums are kept in float64, with what rounding drops carried beside them.
class Total {
 public:
  Total(Combine combine, DType dtype)
      : operation_{primitive_of(combine, dtype), dtype, dtype},
        is_float_sum_(combine == Combine::kAdd && is_floating(dtype)),
        identity_(identity_of(combine, dtype)),
        value_(identity_) {}

  void take(Cell cell) {
    if (!is_float_sum_) return apply(operation_, {&value_, &cell}, &value_, 1);
    const double term = number_in(cell, operation_.result);
    const double next = sum_ + term;
    dropped_ += std::abs(sum_) >= std::abs(term) ? (sum_ - next) + term : (term - next) + sum_;
    sum_ = next;
  }

  Cell finish() {
    if (is_float_sum_) value_ = cell_of(std::isfinite(sum_) ? sum_ + dropped_ : sum_, operation_.result);
    sum_ = dropped_ = 0;
    return std::exchange(value_, identity_);
  }

 private:
  Arithmetic operation_;
  bool is_float_sum_;
  Cell identity_;
  Cell value_;
  double sum_ = 0;
  double dropped_ = 0;
};

class Interpreter final : public Step {
 public:
  explicit Interpreter(const ir::Kernel& kernel)
      : kernel_(kernel), loop_(std::get<ir::Loop>(kernel.work)), values_(loop_.code.size()) {
    for (const bool reduced : {false, true}) {
      if (reduced) first_reduced_ = static_cast<int>(extents_.size());
      for (size_t axis = 0; axis < loop_.extents.size(); ++axis) {
        if (loop_.reduced[axis] != reduced) continue;
        axes_.push_back(static_cast<int64_t>(axis));
        extents_.push_back(loop_.extents[axis]);
      }
    }
    index_.resize(extents_.size());
    for (const ir::Instruction& instruction : loop_.code) {
      if (instruction.primitive == Primitive::kLoad) add_cursor(kernel.inputs[instruction.operands[0]]);
    }
    for (size_t i = 0; i < kernel.outputs.size(); ++i) {
      add_cursor(kernel.outputs[i]);
      totals_.emplace_back(loop_.stores[i].combine, kernel.outputs[i].dtype);
    }
  }

  void run(Buffers buffers) override {
    for (Cursor& cursor : cursors_) cursor.position = 0;
    for (int64_t left = element_count(extents_); left > 0; left -= count_) {
      count_ = static_cast<int>(std::min<int64_t>(left, kTileSize));
      advance();
      Cursor* cursor = cursors_.data();
      for (size_t i = 0; i < loop_.code.size(); ++i) {
        const ir::Instruction& instruction = loop_.code[i];
        if (instruction.primitive == Primitive::kLoad) {
          load(kernel_.inputs[instruction.operands[0]], buffers, *cursor++, values_[i]);
        } else {
          compute(instruction, values_[i]);
        }
      }
      for (size_t i = 0; i < kernel_.outputs.size(); ++i) store(i, buffers, *cursor++);
    }
  }

 private:
  // Axis 0 is one of our own, which advances after the last element.
  void add_cursor(const ir::Access& access) {
    Dims& jumps = cursors_.emplace_back().jumps;
    jumps.resize(extents_.size());
    int64_t rewind = 0;
    for (size_t axis = extents_.size() - 1; axis > 0; --axis) {
      const int64_t stride = access.strides[axes_[axis]];
      jumps[axis] = stride - rewind;
      rewind += stride * (extents_[axis] - 1);
    }
  }

  // Notes which axis advances after each element of the next tile.
  void advance() {
    for (int i = 0; i < count_; ++i) {
      size_t axis = extents_.size() - 1;
      while (axis > 0 && ++index_[axis] == extents_[axis]) index_[axis--] = 0;
      advancing_[i] = static_cast<uint8_t>(axis);
    }
  }

  void load(const ir::Access& access, Buffers buffers, Cursor& cursor, Tile& tile) const {
    const bool is_positions = access.buffer == ir::kPositions;
    const std::byte* first = is_positions ? nullptr : address_of(access, buffers);
    const int bytes = element_bytes(access.dtype);
    for (int i = 0; i < count_; ++i) {
      tile[i] = is_positions ? static_cast<uint32_t>(access.offset + cursor.position)
                             : load_cell(first + cursor.position * bytes, bytes);
      cursor.position += cursor.jumps[advancing_[i]];
    }
  }

  void compute(const ir::Instruction& instruction, Tile& tile) const {
    const int arity = ir::arity(instruction.primitive);
    if (arity == 0) {
      std::fill_n(tile.begin(), count_, instruction.bits);
      return;
    }
    std::array<const Cell*, 3> operands{};
    for (int i = 0; i < arity; ++i) operands[i] = values_[instruction.operands[i]].data();
    const DType operand = loop_.code[instruction.operands[arity - 1]].dtype;
    apply({instruction.primitive, operand, instruction.dtype}, operands, tile.data(), count_);
  }

  void store(size_t output, Buffers buffers, Cursor& cursor) {
    const auto [value, combine] = loop_.stores[output];
    std::byte* first = address_of(kernel_.outputs[output], buffers);
    const int bytes = element_bytes(kernel_.outputs[output].dtype);
    for (int i = 0; i < count_; ++i) {
      std::byte* address = first + cursor.position * bytes;
      cursor.position += cursor.jumps[advancing_[i]];
      if (combine == Combine::kReplace) {
        store_cell(address, bytes, values_[value][i]);
        continue;
      }
      totals_[output].take(values_[value][i]);
      if (advancing_[i] < first_reduced_) store_cell(address, bytes, totals_[output].finish());
    }
  }

  const ir::Kernel& kernel_;
  const ir::Loop& loop_;
  Dims axes_{0};  // Of the loop, in the order in which we nest them.
  Dims extents_{1};
  int first_reduced_ = 0;
  Dims index_;
  std::vector<Cursor> cursors_;  // For each load in the code, then for each output.
  std::vector<Total> totals_;
  std::vector<Tile> values_;
  std::array<uint8_t, kTileSize> advancing_{};
  int count_ = 0;  // Of the current tile.
};

}  // namespace

std::unique_ptr<Step> interpreted_loop(const ir::Kernel& kernel) { return std::make_unique<Interpreter>(kernel); }

}  // namespace sessile::cpu
