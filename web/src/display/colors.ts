import { rgb } from 'd3-color';
import {
  interpolateInferno,
  interpolateMagma,
  interpolateRdBu,
  interpolateTurbo,
  interpolateViridis,
} from 'd3-scale-chromatic';
import type { Colormap, ImagesOutput, Picture, Range } from './outputs.ts';

const LEVELS = 256;
const grey = (t: number): string => rgb(t * 255, t * 255, t * 255).formatHex();

const SCALES: Record<Colormap, (t: number) => string> = {
  viridis: interpolateViridis,
  magma: interpolateMagma,
  inferno: interpolateInferno,
  turbo: interpolateTurbo,
  gray: grey,
  binary: (t) => grey(1 - t),
  coolwarm: (t) => interpolateRdBu(1 - t),
};

export const COLORMAPS = Object.keys(SCALES) as Colormap[];

/** Evenly spaced CSS colours from one end of a colour map to the other. */
export function stopsOf(colormap: Colormap, count: number): string[] {
  return Array.from({ length: count }, (_, i) => SCALES[colormap](i / (count - 1)));
}

const palettes = new Map<Colormap, Uint32Array>();

/** One packed RGBA pixel for each level. */
function paletteOf(colormap: Colormap): Uint32Array {
  let palette = palettes.get(colormap);
  if (!palette) {
    const colors = stopsOf(colormap, LEVELS).map((stop) => rgb(stop));
    palette = new Uint32Array(Uint8Array.from(colors.flatMap(({ r, g, b }) => [r, g, b, 255])).buffer);
    palettes.set(colormap, palette);
  }
  return palette;
}

/** RGBA bytes. NaN stays transparent, so that it is not mistaken for a value. */
function pixelsOf(
  { width, height, channels, values }: Picture,
  colormap: Colormap,
  [low, high]: Range,
): Uint8ClampedArray {
  const pixels = new Uint8ClampedArray(width * height * 4);
  const scale = (LEVELS - 1) / (high - low || 1);
  if (channels === 1) {
    const [packed, palette] = [new Uint32Array(pixels.buffer), paletteOf(colormap)];
    for (let i = 0; i < packed.length; i++) {
      const level = Math.round(((values[i] ?? NaN) - low) * scale);
      if (!Number.isNaN(level)) packed[i] = palette[Math.max(0, Math.min(LEVELS - 1, level))] ?? 0;
    }
    return pixels;
  }
  pixels.fill(255);
  for (let i = 0; i < values.length; i++) {
    pixels[Math.floor(i / channels) * 4 + (i % channels)] = ((values[i] ?? 0) - low) * scale;
  }
  return pixels;
}

export interface Raster {
  width: number;
  height: number;
  data: Uint8ClampedArray<ArrayBuffer>;
}

/** The pictures of an output as one RGBA image, a pixel apart. */
export function rasterOf({ pictures, colormap, range, columns }: ImagesOutput): Raster {
  const cellWidth = Math.max(...pictures.map((picture) => picture.width)) + 1;
  const cellHeight = Math.max(...pictures.map((picture) => picture.height)) + 1;
  const width = cellWidth * Math.min(columns, pictures.length) - 1;
  const height = cellHeight * Math.ceil(pictures.length / columns) - 1;
  const data = new Uint8ClampedArray(width * height * 4);
  pictures.forEach((picture, i) => {
    const pixels = pixelsOf(picture, colormap, range);
    const corner = Math.floor(i / columns) * cellHeight * width + (i % columns) * cellWidth;
    const stride = picture.width * 4;
    for (let y = 0; y < picture.height; y++)
      data.set(pixels.subarray(y * stride, (y + 1) * stride), (corner + y * width) * 4);
  });
  return { width, height, data };
}
