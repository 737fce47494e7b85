// tf.image.
import { batch, f32, given, u8 } from '../../inputs.mjs';
import { all, failing, forward, op, rejected, table } from '../../makers.mjs';

const SAMPLING = {
  'by default': {},
  'with alignCorners': { alignCorners: true },
  'with halfPixelCenters': { halfPixelCenters: true },
};
const resize = (name, options) =>
  op([batch(f32([1, 3, 5, 2]))], (tf, x) =>
    [
      [8, 4],
      [2, 7],
    ].map((size) => tf.image[name](x, size, options)),
  );

// Flat 8 x 8 blocks at full quality, so that the choice of inverse transform makes no difference.
const GREY_JPEG =
  '_9j_4AAQSkZJRgABAQEBLAEsAAD_2wBDAAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQH_wAALCAALAA0BAREA_8QAFQABAQAAAAAAAAAAAAAAAAAACgv_xAAUEAEAAAAAAAAAAAAAAAAAAAAA_9oACAEBAAA_AB3qqAv6hw__2Q';
const COLOUR_JPEG =
  '_9j_4AAQSkZJRgABAQEBLAEsAAD_2wBDAAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQH_2wBDAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQH_wAARCAAIABADAREAAhEBAxEB_8QAFQABAQAAAAAAAAAAAAAAAAAABwn_xAAUEAEAAAAAAAAAAAAAAAAAAAAA_8QAFgEBAQEAAAAAAAAAAAAAAAAACggL_8QAFBEBAAAAAAAAAAAAAAAAAAAAAP_aAAwDAQACEQMRAD8AmencnAwFQM79_9k';
const decoded = (tf, text, options = {}) => tf.image.decodeJpeg(tf.io.decodeBase64(text), options);

export default {
  ...table('resizeBilinear %', SAMPLING, (_, options) => resize('resizeBilinear', options)),
  ...table('resizeNearestNeighbor %', SAMPLING, (_, options) => resize('resizeNearestNeighbor', options)),
  'resizeImages takes one image or a batch': op([f32([3, 3, 1]), batch(f32([2, 4, 2, 1]))], (tf, ...xs) =>
    xs.map((x) => tf.image.resizeImages(x, [2, 5])),
  ),
  'resizeImages keeps uint8 only for the nearest neighbour': forward([u8([2, 3, 1])], (tf, x) => [
    tf.image.resizeImages(x, [4, 4]),
    tf.image.resizeImages(x, [4, 4], { method: tf.image.ResizeMethod.NEAREST_NEIGHBOR }),
  ]),
  'flipLeftRight and flipUpDown': op([f32([2, 3, 2]), f32([2, 2, 3, 1])], (tf, ...xs) =>
    xs.map((x) => [tf.image.flipLeftRight(x), tf.image.flipUpDown(x)]),
  ),
  resizeImageWithCropOrPad: forward([f32([5, 2, 1])], (tf, x) => tf.image.resizeImageWithCropOrPad(x, 2, 5)),
  rgbToGrayscale: all(
    op([batch(f32([1, 2, 3, 3], 0, 1))], (tf, x) => tf.image.rgbToGrayscale(x)),
    forward([u8([2, 3, 3])], (tf, x) => tf.image.rgbToGrayscale(x)),
  ),
  convertImageDtype: forward([u8([2, 2, 1]), f32([2, 2, 1], 0, 1)], (tf, bytes, x) => [
    tf.image.convertImageDtype(bytes, tf.float32),
    tf.image.convertImageDtype(x, tf.uint8),
  ]),
  perImageStandardization: forward([f32([2, 3, 3], 0, 255)], (tf, x) => tf.image.perImageStandardization(x)),
  'decodeJpeg of a grey image': forward([given('string', GREY_JPEG)], (tf, text) => [
    decoded(tf, text),
    decoded(tf, text, { channels: 3 }).at('::8', '::8'),
  ]),
  'decodeJpeg of a colour image, to the nearest 20': forward([given('string', COLOUR_JPEG)], (tf, text) =>
    tf.round(tf.toFloat(decoded(tf, text).at(3, '::4')).div(20)),
  ),
  'decodeJpeg of something else': failing([given('string', 'not an image')], (tf, text) => tf.image.decodeJpeg(text)),
  'an image needs three or four axes': rejected([f32([3, 3])], (tf, x) => tf.image.resizeImages(x, [2, 2])),
};
