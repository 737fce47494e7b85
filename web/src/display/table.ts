import { isComplex, sizeOf, type DenseArray } from './arrays.ts';
import { formatNumber, formatShape, shorten } from './format.ts';
import type { TableOutput } from './outputs.ts';

const MAX_ROWS = 50;
const MAX_COLUMNS = 20;

function cellOf(array: DenseArray, index: number): string {
  if (isComplex(array)) {
    const [real, imaginary] = [Number(array.data[2 * index]), Number(array.data[2 * index + 1])];
    return `${formatNumber(real, 4)}${imaginary < 0 ? '−' : '+'}${formatNumber(Math.abs(imaginary), 4)}i`;
  }
  const value = array.data[index];
  if (array.dtype.name === 'bool') return String(Boolean(value));
  return typeof value === 'number' ? formatNumber(value) : shorten(String(value), 80);
}

/** The indices along the leading axes that a row of the table stands for. */
function rowLabel(row: number, leading: readonly number[]): string {
  return leading.map((size, axis) => Math.floor(row / sizeOf(leading.slice(axis + 1))) % size).join(', ');
}

/** The last axis runs across the table, and all the others down it. */
export function tableOf(array: DenseArray): TableOutput {
  const leading = array.shape.slice(0, -1);
  const [height, width] = [sizeOf(leading), array.shape.at(-1) ?? 1];
  const [rows, columns] = [Math.min(height, MAX_ROWS), Math.min(width, MAX_COLUMNS)];
  const omitted = rows < height || columns < width ? `, first ${rows}×${columns} shown` : '';
  return {
    kind: 'table',
    summary: `${array.dtype.name} ${formatShape(array.shape)}${omitted}`.trim(),
    columnLabels: array.shape.length === 0 ? [] : Array.from({ length: columns }, (_, column) => String(column)),
    rows: Array.from({ length: rows }, (_, row) => ({
      label: rowLabel(row, leading),
      cells: Array.from({ length: columns }, (_, column) => cellOf(array, row * width + column)),
    })),
  };
}
