// Hand-written JavaScript loops, always on one thread.

import { checksum } from '../inputs.mjs';

export function mandelbrot(_, { re: xr, im: xi }) {
  const [zr, zi, n] = [xr.slice(), xi.slice(), new Float32Array(xr.length)];
  function step() {
    for (let i = 0; i < n.length; i++) {
      const re = zr[i] * zr[i] - zi[i] * zi[i] + xr[i];
      const im = 2 * zr[i] * zi[i] + xi[i];
      zr[i] = re;
      zi[i] = im;
      if (re * re + im * im < 16) n[i]++;
    }
  }
  return { threads: 1, step, check: () => checksum(n) };
}

export function matmul(_, inputs) {
  const {
    a: {
      data: a,
      shape: [n],
    },
    b: { data: b },
  } = inputs;
  if (n % 4 !== 0 || a.length !== n * n || b.length !== n * n) return 'square matrices only';
  const c = new Float32Array(n * n);
  // Each 2x4 block of c is summed in registers.
  function step() {
    for (let j = 0; j < n; j += 4) {
      for (let i = 0; i < n * n; i += 2 * n) {
        let s0 = 0,
          s1 = 0,
          s2 = 0,
          s3 = 0,
          t0 = 0,
          t1 = 0,
          t2 = 0,
          t3 = 0;
        for (let k = 0, p = j; k < n; k++, p += n) {
          const s = a[i + k],
            t = a[i + n + k];
          const b0 = b[p],
            b1 = b[p + 1],
            b2 = b[p + 2],
            b3 = b[p + 3];
          s0 += s * b0;
          s1 += s * b1;
          s2 += s * b2;
          s3 += s * b3;
          t0 += t * b0;
          t1 += t * b1;
          t2 += t * b2;
          t3 += t * b3;
        }
        const p = i + j,
          q = p + n;
        c[p] = s0;
        c[p + 1] = s1;
        c[p + 2] = s2;
        c[p + 3] = s3;
        c[q] = t0;
        c[q + 1] = t1;
        c[q + 2] = t2;
        c[q + 3] = t3;
      }
    }
  }
  return { threads: 1, step, check: () => checksum(c) };
}

export function tiny(_, inputs) {
  const {
    x: { data: x },
    y: { data: y },
    rate,
  } = inputs;
  let w = 0,
    b = 0,
    loss;
  function step() {
    let squares = 0,
      dw = 0,
      db = 0;
    for (let i = 0; i < x.length; i++) {
      const error = w * x[i] + b - y[i];
      squares += error * error;
      dw += 2 * error * x[i];
      db += 2 * error;
    }
    loss = squares / x.length;
    w -= (rate * dw) / x.length;
    b -= (rate * db) / x.length;
  }
  return { threads: 1, step, check: () => loss };
}
