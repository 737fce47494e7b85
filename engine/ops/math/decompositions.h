// Factoring one dense matrix. Every tensor here is float64 or complex128, has two axes and is not empty, unless noted.
#pragma once

#include "core/tensor.h"

namespace sessile::dense {

Tensor identity(DType dtype, int64_t size);
Tensor adjoint(const Tensor& matrix);

// With partial pivoting: row i of L U is row `rows[i]` of the matrix.
struct Lu {
  explicit Lu(const Tensor& matrix);

  Tensor solve(const Tensor& right) const;  // A ValueError if the matrix is singular.
  void check_invertible() const;

  Tensor packed;  // U, over an L whose diagonal of ones is left out.
  Dims rows;
  bool is_odd = false;  // Whether the rows were swapped an odd number of times.
};

// Reads only one triangle of the matrix.
Tensor solve_triangular(const Tensor& matrix, const Tensor& right, bool is_lower);

// These two read only the lower triangle. The factor is all NaN unless the matrix is positive definite.
Tensor cholesky(const Tensor& matrix);
Tensors eigen_decomposition(const Tensor& matrix, bool with_vectors);  // A rising vector of values, and the vectors.

// These two take any matrix. With `is_full`, the orthogonal factors are square.
Tensors qr(const Tensor& matrix, bool is_full);
Tensors svd(const Tensor& matrix, bool is_full);  // A falling vector of singular values, U and V.

}  // namespace sessile::dense
