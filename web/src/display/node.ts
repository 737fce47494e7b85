/** `sessile/display`: the playground's output calls in Node. Tables and plots are text; images are PNG files. */
import { convertIndexedToRgb, decode as decodePng, encode as encodePng, hasPngSignature } from 'fast-png';
import { decode as decodeJpeg } from 'jpeg-js';
import { writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setTimeout as wait } from 'node:timers/promises';
import * as tf from 'sessile';
import { rasterOf } from './colors.ts';
import { createDisplay, type Host } from './display.ts';
import { messageOf } from './format.ts';
import type { Output } from './outputs.ts';
import { textOf } from './text.ts';

/** A terminal cannot redraw in place, so an output with an id is printed at most this often, and once at the end. */
const REDRAW_MILLISECONDS = 2000;

const printedAt = new Map<string, number>();
const held = new Map<string, Output>();
let unnamedImages = 0;

function print(output: Output): void {
  if (output.title) console.log(output.title);
  if (output.kind !== 'images') return console.log(textOf(output));
  const file = `${output.id?.replace(/[^\w-]+/g, '-') ?? `image-${++unnamedImages}`}.png`;
  writeFileSync(file, encodePng(rasterOf(output)));
  const captions = output.pictures.flatMap(({ caption }) => caption ?? []);
  console.log(`Wrote ${file}${captions.length > 0 ? `: ${captions.join(', ')}` : ''}`);
}

function emit(output: Output): void {
  const { id } = output;
  if (id === undefined) return print(output);
  held.set(id, output);
  if (performance.now() - (printedAt.get(id) ?? -Infinity) < REDRAW_MILLISECONDS) return;
  printedAt.set(id, performance.now());
  held.delete(id);
  print(output);
}

process.on('exit', () => held.forEach(print));

const decodeImage: Host['decodeImage'] = async (bytes) => {
  if (!hasPngSignature(bytes)) return decodeJpeg(bytes, { useTArray: true });
  const png = decodePng(bytes);
  if (!png.palette && png.depth < 8) throw new Error('grey PNGs of under 8 bits are not read; save it with 8.');
  const samples = png.palette ? convertIndexedToRgb(png) : png.data;
  const channels = samples.length / (png.width * png.height);
  const data = new Uint8Array(png.width * png.height * 4).map((_, i) => {
    const sample = samples[(i >> 2) * channels + (channels < 3 ? 0 : Math.min(i % 4, 2))] ?? 0;
    return png.depth === 16 ? sample >> 8 : sample;
  });
  return { width: png.width, height: png.height, data };
};

type Display = ReturnType<typeof createDisplay>;
const display = createDisplay({
  emit,
  listen: emit,
  sleep: (time) => wait(time),
  readFile: (name) =>
    readFile(name).catch((cause: unknown) => {
      throw new tf.errors.NotFoundError(`Cannot read '${name}': ${messageOf(cause)}`, { cause });
    }),
  decodeImage,
});

export const { show, imshow, plot, progress, slider, select, button, sleep, loadFiles } = display;

// Left to infer these, tsc would refer to the package by a path in this checkout.
export const showSummary: Display['showSummary'] = display.showSummary;
export const loadData: Display['loadData'] = display.loadData;
