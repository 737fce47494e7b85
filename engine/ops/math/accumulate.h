// Running totals on the host, for ops whose order or shape depends on their data.
#pragma once

#include <cstdint>

#include "core/tensor.h"
#include "ir/kernel.h"

namespace sessile {

// The 64-bit dtype of the same kind, in which totals are kept so that their code exists only once.
DType widest_dtype(DType dtype);

// Combines `count` elements of `from` into those of `into`, one after another; with a negative count, backwards from
// the two indices. Both have one dtype, which is a widest one.
void accumulate(ir::Combine combine, const Tensor& into, int64_t index, const Tensor& from, int64_t from_index,
                int64_t count);

// Each row divided by a power of how often `ids` names it. The result may have a wider dtype.
Tensor averaged(const Tensor& rows, const Dims& ids, double power);

}  // namespace sessile
