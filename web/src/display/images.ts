import { extentOf, isDense, sizeOf, toReal, type ArrayValue, type DenseArray } from './arrays.ts';
import { COLORMAPS } from './colors.ts';
import { refuseUnknownOptions } from './options.ts';
import type { Colormap, ImagesOutput, Picture, Placement, Range } from './outputs.ts';

const MAX_VALUES = 2 ** 24;
const MAX_PICTURES = 256;

export interface ImageOptions extends Placement {
  colormap?: Colormap;
  /** The value drawn in the first colour; the least value when left out. */
  min?: number;
  max?: number;
  /** One for each image of a grid. */
  captions?: ArrayLike<unknown> | DenseArray;
  columns?: number;
  /** `[height, width]` or `[height, width, channels]` of each image, for values that come as flat rows. */
  shape?: readonly number[];
}

const isChannelCount = (size: number | undefined): boolean => size === 1 || size === 3 || size === 4;

/** The shape of one image in an array that may hold several. */
function pictureShape(array: DenseArray, isGrid: boolean): readonly number[] {
  const { shape } = array;
  if (shape.length === 2 || (shape.length === 3 && !isGrid && isChannelCount(shape[2]))) return shape;
  return shape.length > 2 ? shape.slice(1) : shape;
}

function checkSize(pictures: number, values: number): void {
  if (pictures > MAX_PICTURES || values > MAX_VALUES) {
    throw new RangeError(`imshow draws at most ${MAX_PICTURES} images and ${MAX_VALUES} values: pass a slice.`);
  }
}

function picturesOf(array: DenseArray, shape: readonly number[]): Picture[] {
  const [height = 0, width = 0, channels = 1] = shape;
  const size = height * width * channels;
  const total = sizeOf(array.shape);
  if (shape.length > 3 || !isChannelCount(channels) || !(size > 0) || total === 0 || total % size !== 0) {
    throw new TypeError(
      `imshow cannot draw shape [${array.shape.join(', ')}] as images of [${shape.join(', ')}]. An image is ` +
        '[height, width], or [height, width, channels] with 1, 3 or 4 channels. For flat rows, pass { shape: [8, 8] }.',
    );
  }
  checkSize(total / size, total);
  const values = array.data instanceof Float32Array ? array.data.slice() : Float32Array.from(array.data, Number);
  return Array.from({ length: total / size }, (_, i) => ({
    width,
    height,
    channels,
    values: values.subarray(i * size, (i + 1) * size),
  }));
}

function defaultRange(pictures: Picture[]): Range {
  const [low, high] = extentOf(pictures.map((picture) => picture.values));
  if (pictures.every((picture) => picture.channels === 1) || low < 0 || high > 255) return [low, high];
  return [0, high > 1 ? 255 : 1];
}

export function imagesOf(images: ArrayValue, options: ImageOptions): ImagesOutput {
  refuseUnknownOptions('imshow', options, ['id', 'title', 'colormap', 'min', 'max', 'captions', 'columns', 'shape']);
  const { colormap = 'viridis', captions, columns } = options;
  if (!COLORMAPS.includes(colormap)) {
    throw new TypeError(`imshow has no colour map '${String(colormap)}'. It has ${COLORMAPS.join(', ')}.`);
  }
  if (columns !== undefined && !(Number.isInteger(columns) && columns > 0)) {
    throw new TypeError('imshow takes columns as a count.');
  }
  if (options.shape && !(Array.isArray(options.shape) && options.shape.every(Number.isInteger))) {
    throw new TypeError('imshow takes shape as [height, width] or [height, width, channels].');
  }

  const isListOfImages =
    Array.isArray(images) && images.length > 0 && images.every((image) => isDense(image) && image.shape.length > 1);
  const arrays = (isListOfImages ? (images as unknown[]) : [images]).map((image) => toReal('imshow', image));
  const labels = captions && Array.from(isDense(captions) ? captions.data : captions, String);
  const isGrid = !isListOfImages && (labels?.length ?? 0) > 1;
  const pictures = arrays.flatMap((array) => picturesOf(array, options.shape ?? pictureShape(array, isGrid)));
  const size = pictures.reduce((sum, { values }) => sum + values.length, 0);
  checkSize(pictures.length, size);
  if (labels && labels.length !== pictures.length) {
    throw new TypeError(`imshow was given ${labels.length} captions for ${pictures.length} images.`);
  }

  const [low, high] = defaultRange(pictures);
  return {
    kind: 'images',
    pictures: pictures.map((picture, i) => ({ ...picture, caption: labels?.[i] })),
    colormap,
    range: [Number(options.min ?? low), Number(options.max ?? high)],
    columns: columns ?? Math.min(pictures.length, Math.ceil(Math.sqrt(pictures.length * 2))),
  };
}
