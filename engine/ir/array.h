// Lazy arrays: the language in which ops say what they compute. Each function adds to a Dataflow and computes nothing.
// Operands broadcast as in NumPy, and a plain number takes the other operand's dtype. Shapes were checked before.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/tensor.h"
#include "ir/kernel.h"

namespace sessile::ir {

class Dataflow;

// A handle that is free to copy. A complex array is a pair of real ones.
class Array {
 public:
  Array() = default;
  Array(Dataflow* flow, int real, int imaginary = -1);

  explicit operator bool() const { return parts_ != nullptr; }
  bool operator==(const Array& other) const = delete;  // See `equal` and `is_same`.
  bool is_same(Array other) const { return id() == other.id() && imaginary_id() == other.imaginary_id(); }

  DType dtype() const;
  const Dims& dims() const;
  int64_t dim(int axis) const { return dims()[normalize_axis(axis, rank())]; }
  int rank() const { return static_cast<int>(dims().size()); }
  int64_t size() const { return element_count(dims()); }

  // The elements, if they are known while planning; otherwise an empty handle.
  Tensor known() const;

  Dataflow& flow() const { return *parts_->flow; }
  int id() const { return *this ? parts_->real : -1; }
  int imaginary_id() const { return *this ? parts_->imaginary : -1; }

 private:
  friend class Dataflow;

  struct Parts {
    Dataflow* flow;
    int real;
    int imaginary;
  };

  // The Dataflow keeps them, so that an Array fits a register.
  const Parts* parts_ = nullptr;
};

using Arrays = std::vector<Array>;

// An array or a plain number. To fit a register, it holds the array's address or else the number's bits, raised above
// every address. Only the bits of an unusual NaN could overflow.
class Term {
 public:
  Term(Array array) : bits_(std::bit_cast<uintptr_t>(array)) {}
  [[gnu::always_inline]] Term(double number)
      : bits_(std::bit_cast<uint64_t>(std::isnan(number) ? NAN : number) + kAddresses) {}

  Array array() const { return bits_ < kAddresses ? std::bit_cast<Array>(static_cast<uintptr_t>(bits_)) : Array(); }
  double number() const { return std::bit_cast<double>(bits_ - kAddresses); }

 private:
  static constexpr uint64_t kAddresses = uint64_t{1} << 49;
  uint64_t bits_;
};

// A literal is written into the kernel's code. A number that depends on shapes or attributes should be a `constant`,
// which is passed in memory, so that a new batch size needs no new code.
Array literal(Dataflow& flow, DType dtype, double value);
Array literal_like(Array model, double value);
Array constant(Dataflow& flow, const Tensor& value);
Array constant_like(Array model, double value);
Array zeros(Dataflow& flow, DType dtype, const Dims& dims);
Array iota(Dataflow& flow, const Dims& dims, int axis);  // Each element's int32 index along `axis`.

// One primitive on real arrays. The functions below it also take complex arrays, where they say so.
Array map(Primitive primitive, Term a);
Array map(Primitive primitive, Term a, Term b);

// Real or complex.
Array operator+(Term a, Term b);
Array operator-(Term a, Term b);
Array operator*(Term a, Term b);
Array operator/(Term a, Term b);
Array operator-(Array x);
Array equal(Term a, Term b);
Array not_equal(Term a, Term b);
Array select(Array condition, Term if_true, Term if_false);  // At least one of the two is an array.
Array cast(Array x, DType dtype);                            // From complex to real, drops the imaginary part.
Array abs(Array x);
Array real(Array x);
Array imag(Array x);
Array conj(Array x);
Array complex(Array real, Array imaginary);

// Real only.
Array operator<(Term a, Term b);
Array operator<=(Term a, Term b);
Array operator>(Term a, Term b);
Array operator>=(Term a, Term b);
Array operator&(Term a, Term b);
Array operator|(Term a, Term b);
Array operator!(Array x);
Array min(Term a, Term b);
Array max(Term a, Term b);
Array sqrt(Array x);
Array floor(Array x);
Array exp(Array x);
Array log(Array x);
Array log1p(Array x);
Array is_nan(Array x);
Array bitcast(Array x, DType dtype);

// Views move no data when the kernels that read them can follow the strides.
Array reshape(Array x, const Dims& dims);
Array broadcast_to(Array x, const Dims& dims);
Array transpose(Array x, const Dims& permutation);
Array slice(Array x, const Dims& begin, const Dims& sizes, const Dims& steps = {});  // A step may be negative.
Array slice_axis(Array x, int axis, int64_t begin, int64_t size);

// `value`, at `begin` and then every `steps` elements of a larger array.
struct Piece {
  Array value;
  Dims begin;
  Dims steps;  // Ones when empty.
};

// An array written piece by piece, in order. The pieces must cover it, so padding starts with a whole background.
Array assemble(const Dims& dims, const std::vector<Piece>& pieces);
Array concat(const Arrays& parts, int axis);

// `axes` are in [0, rank). Complex arrays can only be added.
Array reduce(Combine combine, Array x, const Dims& axes, bool keep_dims = false);
Array sum(Array x, const Dims& axes, bool keep_dims = false);
Dims all_axes(int rank);

// The dedicated kernels of kernel.h. They see to empty and, but for pooling, complex operands.
Array matmul(Array a, Array b);  // [..., m, k] x [..., k, n], with the batch axes broadcast.
Array convolve(const Convolution& convolution, Array a, Array b);
Array pool(const Pool& pool, const Arrays& operands);
Array gather(Array table, Array indices, int axis = 0);                     // Indices of any shape and integer dtype.
Array scatter(Combine combine, Array table, Array indices, Array updates);  // Into rows; updates broadcast.
Array random(Random::Distribution distribution, DType dtype, const Dims& dims, Array state);

// Fails the run where any of `violated` is true, before any variable that is assigned later changes. `raise` throws; it
// gets the greatest `culprit` among those places.
void forbid(Array violated, Array culprit, std::function<void(double)> raise);

}  // namespace sessile::ir
