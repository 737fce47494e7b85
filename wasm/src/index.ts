export * from './arrays/dtypes.js';
export { DType, asDtype } from './arrays/dtype.js';
export { NDArray, type Scalar } from './arrays/ndarray.js';
export * from './errors/building.js';
export * as errors from './errors/running.js';
export { ready, type Capabilities, type ReadyOptions } from './ready.js';
export type * from './types.js';
export { VERSION, VERSION as __version__ } from './version.js';
export * from '../generated/api.js';
