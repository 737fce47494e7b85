// Importing the decoder alone leaves the library's encoder out of the bundle.
declare module 'jpeg-js/lib/decoder.js' {
  export { decode as default } from 'jpeg-js';
}
