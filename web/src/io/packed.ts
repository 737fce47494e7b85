export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** The contents of a gzipped file in base64, which is what a `?packed` import gives. */
export function unpack(packed: string): Response {
  return new Response(new Blob([fromBase64(packed)]).stream().pipeThrough(new DecompressionStream('gzip')));
}
