// The library behind DecodeJpeg. See engine/ops/image/jpeg.cpp.
import decode from 'jpeg-js/lib/decoder.js';

/** Three bytes for each pixel, or what is wrong with the file. */
export function decodeJpeg(file: Uint8Array, colorTransform: boolean): Uint8Array | string {
  try {
    const options = { useTArray: true, formatAsRGBA: false, tolerantDecoding: true } as const;
    return decode(file, colorTransform ? options : { ...options, colorTransform }).data;
  } catch (error) {
    return error instanceof TypeError ? 'it lacks a table or a part of its data' : (error as Error).message;
  }
}
