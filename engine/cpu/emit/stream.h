// How a loop's routine reads and writes memory.
#pragma once

#include "cpu/emit/lanes.h"

namespace sessile::cpu {

// What a routine knows of one pointer that it moves over a tile. The rest comes in its arguments.
struct Stream {
  // From one column to the next.
  enum class Spacing : uint8_t {
    kNone,
    kDense,
    kPaired,  // Two elements, as with either part of complex numbers.
    kAny,
  };

  DType dtype;
  Spacing spacing;
  bool moves_by_row;
  bool is_positions;  // The "address" is itself the element.
};

// The argument block is kExchangeBytes of room, then one of these for each stream. Steps are in bytes, and wrap.
struct StreamArguments {
  uint32_t address, row_step, column_step;
};

// Four neighbouring columns of a tile.
struct Quad {
  int index = 0;               // Counted from the cursor.
  std::optional<Local> limit;  // Holds the number of columns left, where that may be under four.
};

class StreamCode {
 public:
  // The outer loop of a routine moves the start; the inner one moves the cursor, through which all access goes.
  enum Pointer : uint8_t { kStart, kCursor };

  StreamCode(LaneAssembler& code, const Stream& stream, int index);

  void rewind();
  void advance_row(Pointer pointer);
  void advance_columns(Pointer pointer, int count);

  // `part` is 1 for the element that follows the stream's own.
  Lanes load(Quad quad, int part);
  void store(Quad quad, int part, const Lanes& value);
  void store_pairs(Quad quad, const Lanes& first, const Lanes& second);
  void store_first_lane(int part, const Lanes& value);

 private:
  uint32_t offset_of(Quad quad, int part) const;
  void push_address(Quad quad, int lane);
  Local load_vector(uint32_t offset);
  Lanes load_raw(Quad quad, int part);
  Lanes stored_form(const Lanes& value);
  void store_dense(uint32_t offset, const Lanes& value);
  void store_lane(Quad quad, int part, const Lanes& value, int lane);

  LaneAssembler& code_;
  Stream stream_;
  int bytes_;
  int known_step_;  // Of a column; 0 unless the spacing is dense or paired.
  std::array<Local, 2> pointers_;
  Local row_step_;
  Local column_step_;
  std::vector<std::pair<uint32_t, Local>> loaded_;  // Vectors of the current columns, by offset: both parts need them.
};

}  // namespace sessile::cpu
