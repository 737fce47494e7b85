// sessile/data: reading data, and the little that tutorials take from NumPy.
export { batches } from './batches.js';
export { parseCsv, type CsvOptions, type Table } from './csv.js';
export { DataSet, readDataSets, type DataSets, type DataSetOptions } from './data-sets.js';
export { parseIdx } from './idx.js';
export { parseNpy, toNpy } from './npy.js';
export { argmax, argsort, linspace, mean, mgrid } from './numpy.js';
export { permutation, rand, randn, seed } from './random.js';
