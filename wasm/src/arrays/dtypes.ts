import { asDtype, type DType } from './dtype.js';

/** 32-bit floating point: the dtype of a bare number. */
export const float32: DType = asDtype('float32');

/** 64-bit floating point. */
export const float64: DType = asDtype('float64');

/** Another name for float64. */
export const double: DType = asDtype('double');

/** 8-bit signed integers. */
export const int8: DType = asDtype('int8');

/** 16-bit signed integers. */
export const int16: DType = asDtype('int16');

/** 32-bit signed integers. */
export const int32: DType = asDtype('int32');

/** 64-bit signed integers: the dtype of a bigint. */
export const int64: DType = asDtype('int64');

/** 8-bit unsigned integers. */
export const uint8: DType = asDtype('uint8');

/** 16-bit unsigned integers. */
export const uint16: DType = asDtype('uint16');

/** 32-bit unsigned integers. */
export const uint32: DType = asDtype('uint32');

/** 64-bit unsigned integers. */
export const uint64: DType = asDtype('uint64');

/** True or false. */
export const bool: DType = asDtype('bool');

/** Pairs of float32. */
export const complex64: DType = asDtype('complex64');

/** Pairs of float64. */
export const complex128: DType = asDtype('complex128');

/** Byte strings of any length. */
export const string: DType = asDtype('string');

/** The handle of a resource variable or a TensorArray. */
export const resource: DType = asDtype('resource');
