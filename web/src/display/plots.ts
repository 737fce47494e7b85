import { extentOf, isDense, isList, toReal, type ArrayValue } from './arrays.ts';
import { refuseUnknownOptions } from './options.ts';
import type { Placement, PlotOutput, Range, Series, SeriesType } from './outputs.ts';

const MAX_POINTS = 10_000;
const MAX_SERIES = 16;
const TYPES: readonly SeriesType[] = ['line', 'scatter', 'histogram'];

export interface SeriesInput {
  /** The heights; for a histogram, the samples. */
  y: ArrayValue;
  /** 0, 1, 2, … when left out. */
  x?: ArrayValue;
  label?: string;
  type?: SeriesType;
}

export type PlotInput = ArrayValue | SeriesInput | readonly (ArrayValue | SeriesInput)[];

export interface PlotOptions extends Placement {
  /** The type of each series that names none. */
  type?: SeriesType;
  xlim?: Range;
  ylim?: Range;
  xlabel?: string;
  ylabel?: string;
  /** A logarithmic y axis. */
  log?: boolean;
  bins?: number;
}

const isSeriesInput = (value: unknown): value is SeriesInput =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
const isSequence = (value: unknown): boolean => isList(value) || (isDense(value) && value.shape.length > 0);
const numbersOf = (value: unknown): Float64Array => Float64Array.from(toReal('plot', value).data, Number);

/** Bin centres, and the count in each bin. */
export function histogramOf(
  samples: ArrayLike<number>,
  [low, high]: Range,
  bins: number,
  weights?: ArrayLike<number>,
): Pick<Series, 'x' | 'y'> {
  const width = (high - low || 1) / bins;
  const y = new Float64Array(bins);
  for (let i = 0; i < samples.length; i++) {
    const sample = samples[i] ?? NaN;
    const bin = Math.min(bins - 1, Math.floor((sample - low) / width));
    if (sample >= low && sample <= high) y[bin] = (y[bin] ?? 0) + (weights?.[i] ?? 1);
  }
  return { x: y.map((_, bin) => low + (bin + 0.5) * width), y };
}

function thinned(values: Float64Array): Float64Array {
  const stride = Math.ceil(values.length / MAX_POINTS);
  return stride > 1 ? values.filter((_, i) => i % stride === 0) : values;
}

function seriesOf(input: SeriesInput, fallback: SeriesType): Series {
  refuseUnknownOptions('A series of plot', input, ['y', 'x', 'label', 'type']);
  const type = input.type ?? fallback;
  if (!TYPES.includes(type)) throw new TypeError(`plot has no type '${String(type)}'. It has ${TYPES.join(', ')}.`);
  if (type === 'histogram' && input.x) throw new TypeError('A histogram counts the samples in y, and takes no x.');
  const y = numbersOf(input.y);
  const x = input.x === undefined ? y.map((_, i) => i) : numbersOf(input.x);
  if (x.length !== y.length) throw new TypeError(`plot was given ${x.length} values of x and ${y.length} of y.`);
  return { label: String(input.label ?? ''), type, x, y };
}

function limitsOf(name: string, limits: Range | undefined): Range | undefined {
  if (limits === undefined) return undefined;
  const [low, high] = [Number(limits?.[0]), Number(limits?.[1])];
  if (!(Number.isFinite(high - low) && low < high)) throw new TypeError(`plot takes ${name} as [low, high].`);
  return [low, high];
}

export function plotOf(data: PlotInput, options: PlotOptions): PlotOutput {
  refuseUnknownOptions('plot', options, ['id', 'title', 'type', 'xlim', 'ylim', 'xlabel', 'ylabel', 'log', 'bins']);
  const { type = 'line', bins = 30 } = options;
  if (!Number.isInteger(bins) || bins < 1 || bins > MAX_POINTS) throw new TypeError('plot takes bins as a count.');
  const isSeveral = Array.isArray(data) && data.some((item) => isSeriesInput(item) || isSequence(item));
  const inputs = isSeveral ? (data as unknown[]) : [data];
  if (inputs.length > MAX_SERIES) {
    throw new RangeError(`plot overlays at most ${MAX_SERIES} series. For points, pass { x: […], y: […] }.`);
  }

  const all = inputs.map((input) => seriesOf(isSeriesInput(input) ? input : { y: input as ArrayValue }, type));
  const xlim = limitsOf('xlim', options.xlim);
  // Overlaid histograms share their bins, or their heights could not be compared.
  const span = xlim ?? extentOf(all.filter((series) => series.type === 'histogram').map((series) => series.y));
  return {
    kind: 'plot',
    series: all.map((series) => ({
      ...series,
      ...(series.type === 'histogram'
        ? histogramOf(series.y, span, bins)
        : { x: thinned(series.x), y: thinned(series.y) }),
    })),
    xlim,
    ylim: limitsOf('ylim', options.ylim),
    xlabel: options.xlabel?.toString(),
    ylabel: options.ylabel?.toString(),
    log: Boolean(options.log),
  };
}
