// The rest of tf.image.
import { named } from '../../derived-makers.mjs';
import { batch, declared, f32, given, i32, u8 } from '../../inputs.mjs';
import { all, failing, forward, op, rejected, table } from '../../makers.mjs';

const ints = (values) => given('int32', values);
const colours = f32([2, 3, 3], 0, 1);
const BOXES = given('float32', [
  [0.1, 0.15, 0.8, 0.9],
  [0.9, 0.7, 0.2, 0.1],
  [-0.3, 0.3, 0.6, 1.4],
  [0.12, 0.2, 0.85, 0.95],
]);
const toSizes = (resize) => [resize([7, 3]), resize([2, 11]), resize([1, 1])];

export default {
  'default names in tf.image': named([f32([4, 4, 3]), batch(f32([1, 4, 4, 3]))], (tf, x, xs) => [
    [tf.image.resizeImages(x, [2, 2]), tf.image.resizeImages(xs, [2, 2]), tf.image.resizeBilinear(xs, [2, 2])],
    [tf.image.flipLeftRight(x), tf.image.rgbToGrayscale(x), tf.image.convertImageDtype(x, tf.uint8)],
    [tf.image.perImageStandardization(x), tf.randomCrop(x, [2, 2, 3])],
  ]),
  ...table(
    'resizeBicubic %',
    { 'by default': {}, 'with alignCorners': { alignCorners: true }, 'with centres': { halfPixelCenters: true } },
    (_, options) => op([f32([1, 4, 5, 2])], (tf, x) => toSizes((size) => tf.image.resizeBicubic(x, size, options))),
  ),
  resizeArea: forward([u8([2, 5, 7, 1])], (tf, x) =>
    [false, true].map((aligned) => toSizes((size) => tf.image.resizeArea(x, size, aligned))),
  ),
  'resizing to a fed size': op([f32([1, 3, 2, 1]), ints([4, 5])], (tf, x, size) => [
    tf.image.resizeBilinear(x, size),
    tf.image.resizeNearestNeighbor(x, size),
  ]),
  'resizeImages with other methods, or to the same size': forward([u8([4, 6, 1])], (tf, x) => [
    [2, 3].map((method) => tf.image.resizeImages(x, [3, 4], method)),
    tf.image.resizeImages(x, [4, 6]),
    tf.image.resizeImages(x, [3, 3], { preserveAspectRatio: true }),
  ]),
  resizeImageWithPad: forward([f32([4, 6, 1])], (tf, x) => tf.image.resizeImageWithPad(x, 5, 4)),
  'resizing to nothing': failing([f32([1, 2, 2, 1]), ints([0, 2])], (tf, ...xs) => tf.image.resizeBilinear(...xs)),
  'crops and frames': op([f32([5, 6, 1]), batch(f32([2, 4, 3, 2]))], (tf, ...xs) =>
    xs.map((x) => [
      tf.image.cropToBoundingBox(x, 1, 0, 2, 3),
      tf.image.padToBoundingBox(x, 1, 2, 7, 8),
      tf.image.centralCrop(x, 0.5),
      tf.image.resizeImageWithCropOrPad(x, 3, 7),
    ]),
  ),
  'crops of an image of unknown size': forward([declared([null, null, 1], f32([5, 6, 1]))], (tf, x) => [
    [tf.image.resizeImageWithCropOrPad(x, 8, 3), tf.image.centralCrop(x, 0.6), tf.image.resizeImages(x, [2, 2])],
  ]),
  'a box that leaves the image': all(
    rejected([f32([3, 3, 1])], (tf, x) => tf.image.cropToBoundingBox(x, 2, 0, 2, 2)),
    rejected([f32([3, 3, 1])], (tf, x) => tf.image.padToBoundingBox(x, 2, 0, 4, 4)),
  ),
  'rot90 and transposeImage': op([declared([null, null, 1], f32([2, 3, 1])), ints(7)], (tf, x, fed) => [
    tf.image.transposeImage(x),
    [0, 1, 2, -1, fed].map((k) => tf.image.rot90(x, k)),
  ]),
  async 'random flips, crops and adjustments with a seed'({ tf, show }) {
    const x = tf.reshape(tf.linspace(0.05, 0.95, 36), [2, 2, 3, 3]);
    const results = [
      [tf.image.randomFlipLeftRight(x, 3), tf.image.randomFlipUpDown(x.at(0), 4), tf.randomCrop(x, [1, 2, 2, 1], 5)],
      [tf.image.randomBrightness(x.at(0), 0.5, 6), tf.image.randomContrast(x.at(0), 0.5, 1.5, 7)],
    ];
    const session = new tf.Session();
    for (let run = 0; run < 3; run++) show(await session.run(results));
  },
  'flipping an image of unknown rank': forward([declared(null, f32([2, 2, 3, 1]))], (tf, x) => [
    tf.image.flipLeftRight(x),
    tf.image.flipUpDown(x),
  ]),
  rgbToHsv: op([colours], (tf, x) => tf.image.rgbToHsv(x)),
  hsvToRgb: forward([colours], (tf, x) => tf.image.hsvToRgb(x)),
  'adjustments of floats': forward([colours], (tf, x) => [
    [tf.image.adjustHue(x, -0.3), tf.image.adjustSaturation(x, 1.5), tf.image.adjustContrast(x, 1.7)],
    [tf.image.adjustBrightness(x, 0.2), tf.image.adjustGamma(x, 0.5, 2), tf.image.grayscaleToRgb(x.at('...', ':1'))],
  ]),
  'adjustments of bytes saturate': forward([u8([2, 3, 3])], (tf, x) => [
    [tf.image.adjustBrightness(x, 0.3), tf.image.adjustContrast(x, 2.1), tf.image.adjustHue(x, 0.25)],
  ]),
  'convertImageDtype between integers, and with saturation': forward([u8([5]), f32([5], -1, 2)], (tf, bytes, x) => {
    const wide = tf.image.convertImageDtype(bytes, tf.int32);
    return [wide, tf.image.convertImageDtype(wide, tf.int16), tf.image.convertImageDtype(x, tf.uint8, true)];
  }),
  'totalVariation and psnr': op([f32([2, 3, 3, 2], 0, 1), f32([2, 3, 3, 2], 0, 1)], (tf, a, b) => [
    [tf.image.totalVariation(a), tf.image.totalVariation(b.at(0)), tf.image.psnr(a, b, 1)],
  ]),
  cropAndResize: op([f32([2, 5, 6, 2]), batch(BOXES), batch(i32([4], 0, 2))], (tf, ...xs) => [
    tf.image.cropAndResize(...xs, [3, 2], { extrapolationValue: -7 }),
    tf.image.cropAndResize(...xs, [1, 1]),
  ]),
  'cropAndResize by the nearest pixel': forward([u8([2, 5, 6, 1]), BOXES, i32([4], 0, 2)], (tf, ...xs) =>
    tf.image.cropAndResize(...xs, [2, 3], 'nearest'),
  ),
  'cropAndResize from an image that is not there': failing(
    [f32([1, 2, 2, 1]), BOXES, ints([0, 0, 1, 0])],
    (tf, ...xs) => tf.image.cropAndResize(...xs, [2, 2]),
  ),
  nonMaxSuppression: forward([BOXES, given('float32', [0.5, 0.2, 0.2, 0.9])], (tf, ...xs) => [
    tf.image.nonMaxSuppression(...xs, 9),
    tf.image.nonMaxSuppression(...xs, 2, 0.95),
    tf.image.nonMaxSuppression(...xs, 9, 0.95, 0.3),
  ]),
};
