// Tables of numbers, as people save them from spreadsheets.
import Papa from 'papaparse';
import * as tf from 'sessile';
import { checkOptions, describe } from '../values.js';
import { asBytes, type Bytes } from './bytes.js';

export interface CsvOptions {
  /** What parts the cells. It is detected if left out. */
  delimiter?: string;
  /** The columns to read, by name or by position from 0. The others may hold anything. */
  columns?: readonly (string | number)[];
  /** float32 if left out. */
  dtype?: tf.DTypeLike;
}

/** A matrix with the names of its columns, or null if the file has no header. */
export type Table = tf.NDArray & { columns: string[] | null };

interface Row {
  number: number;
  /** Trimmed, and without the empty ones at the end. */
  cells: string[];
}

// A comma comes last, because it may be the decimal mark of a file that uses one of the others.
const DELIMITERS = [';', '\t', '|', ','];
const NUMBER = /^[-+]?((\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|nan|inf(inity)?)$/i;
const GROUPED = /^[-+]?[1-9]\d{0,2},\d{3}$/;

/** Reads a CSV or TSV file into a matrix. A title and a header above the numbers are found, and empty rows skipped. */
export function parseCsv(source: string | Bytes, options: CsvOptions = {}): Table {
  checkOptions(options, ['delimiter', 'columns', 'dtype'], 'parseCsv');
  checkChoices(options);
  const text = typeof source === 'string' ? source : decode(asBytes(source));
  const lines = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const delimiter = options.delimiter ?? detectDelimiter(lines);
  const { header, body, width } = findTable(splitRows(lines, delimiter));
  if (!options.delimiter && delimiter === ',') refuseAmbiguousPairs(header, body);

  const names = header && header.cells.length === width ? header.cells : null;
  const chosen = options.columns?.map((column) => positionOf(column, names, width)) ?? [...Array(width).keys()];
  const values = readNumbers(body, chosen, width, delimiter);
  const table = new tf.NDArray(values, [body.length, chosen.length], options.dtype ?? tf.float32);
  return Object.assign(table, { columns: names && chosen.map((at) => names[at] as string) });
}

function checkChoices({ delimiter = ',', columns = [] }: CsvOptions): void {
  if (!Array.isArray(columns)) throw new TypeError(`parseCsv: columns is an array, not ${describe(columns)}`);
  // The parser would put a comma in place of a delimiter that it cannot use.
  if (typeof delimiter !== 'string' || !delimiter || Papa.BAD_DELIMITERS.some((bad) => delimiter.includes(bad))) {
    throw new TypeError(`parseCsv: ${describe(delimiter)} cannot be the delimiter`);
  }
}

function refuse(row: Row, problem: string): never {
  throw new tf.ValueError(`row ${row.number} of the CSV ${problem}`);
}

/** Excel's "Unicode text" is UTF-16. */
function decode(bytes: Uint8Array): string {
  const encoding = { 0xff: 'utf-16le', 0xfe: 'utf-16be' }[bytes[0] as number];
  return new TextDecoder(encoding).decode(bytes);
}

/** A title may hold any mark, so the last lines decide. */
function detectDelimiter(text: string): string {
  const lines = text
    .trimEnd()
    .split('\n')
    .slice(-20)
    .filter((line) => line.trim());
  const sample = lines.slice(lines.length >> 1).map((line) => line.replace(/"[^"]*"/g, ''));
  const isUsual = (mark: string): boolean => 2 * sample.filter((line) => line.includes(mark)).length >= sample.length;
  return DELIMITERS.find(isUsual) ?? ';';
}

function splitRows(text: string, delimiter: string): Row[] {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n' });
  const unclosed = errors.find(({ code }) => code === 'MissingQuotes');
  if (unclosed) refuse({ number: (unclosed.row ?? 0) + 1, cells: [] }, 'opens a quote that is never closed');
  const rows = data.map((all, index) => {
    const cells = all.map((cell) => cell.trim());
    return { number: index + 1, cells: cells.slice(0, cells.findLastIndex(Boolean) + 1) };
  });
  return rows.filter(({ cells }) => cells.length > 0);
}

function findTable(rows: Row[]): { header?: Row; body: Row[]; width: number } {
  const counts = new Map<number, number>();
  for (const { cells } of rows.toReversed()) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const [usual = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];

  // A title may hold a year, but it is shorter than the table and starts with text.
  const isAbove = ({ cells }: Row): boolean =>
    !(2 * cells.length <= usual && cells[0] ? cells.slice(0, 1) : cells).some((cell) => NUMBER.test(cell));
  const start = rows.findIndex((row) => !isAbove(row));
  if (start < 0) {
    const last = rows.at(-1);
    if (!last) throw new tf.ValueError('the CSV is empty');
    refuse(last, `has no number, nor has any row above it: it starts with '${last.cells[0]?.slice(0, 40)}'`);
  }
  const header = rows[start - 1];
  return { header, body: rows.slice(start), width: Math.max(usual, header?.cells.length ?? 0) };
}

/** "price", then "1,5" and "2,25", may be one column with decimal commas or two under a title. */
function refuseAmbiguousPairs(header: Row | undefined, body: Row[]): void {
  const isPair = ({ cells }: Row): boolean => /^[-+]?\d+(,\d+)?$/.test(cells.join());
  if (header?.cells.length === 1 && body.every(isPair)) {
    refuse(
      header,
      "names one column, but the rows have a comma. Pass { delimiter: ';' } if it is a decimal comma, or ',' if not",
    );
  }
}

function positionOf(column: string | number, names: string[] | null, width: number): number {
  const position = typeof column === 'string' ? (names?.indexOf(column) ?? -1) : column;
  if (Number.isInteger(position) && position >= 0 && position < width) return position;
  throw new tf.ValueError(
    `the CSV has no column ${JSON.stringify(column)}; it has ${names?.join(', ') ?? `${width} unnamed ones`}`,
  );
}

function readNumbers(body: Row[], columns: number[], width: number, delimiter: string): number[] {
  const all = body.flatMap(({ cells }) => columns.map((at) => cells[at] ?? ''));
  const withComma = all.filter((cell) => cell.includes(',') && NUMBER.test(cell));
  const mayGroup =
    all.some((cell) => cell.includes('.')) || (delimiter !== ';' && withComma.every((cell) => GROUPED.test(cell)));

  return body.flatMap((row) => {
    if (row.cells.length > width) refuse(row, `has ${row.cells.length} cells, but the table has ${width} columns`);
    return columns.map((at) => {
      const cell = row.cells[at] ?? '';
      if (cell === '') refuse(row, `has no value in column ${at + 1} of ${width}`);
      if (!NUMBER.test(cell)) refuse(row, `has '${cell.slice(0, 40)}' in column ${at + 1}, which is not a number`);
      if (mayGroup && cell.includes(',')) {
        refuse(
          row,
          `has '${cell}' in column ${at + 1}, whose comma may mark decimals or thousands. Save it without separators of thousands, and with one decimal mark`,
        );
      }
      return Number(cell.replace(',', '.').replace(/inf(inity)?/i, 'Infinity'));
    });
  });
}
