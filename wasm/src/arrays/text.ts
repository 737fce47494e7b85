const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

// Browsers let neither of them touch shared memory, which the engine's is when it has threads.
const isShared = (bytes: Uint8Array): boolean => !(bytes.buffer instanceof ArrayBuffer);

export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(isShared(bytes) ? bytes.slice() : bytes);
}

/** Gives the number of bytes written. `target` has room for them all. */
export function encodeTextInto(text: string, target: Uint8Array): number {
  if (!isShared(target)) return encoder.encodeInto(text, target).written;
  const bytes = encodeText(text);
  target.set(bytes);
  return bytes.length;
}

export function encodeText(text: string): Uint8Array {
  return encoder.encode(text);
}
