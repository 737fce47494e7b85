/** A program in the fragment of a URL, which no server sees: `#program=1.` and then gzip in base64url. */
import { gzipSync, strToU8 } from 'fflate';
import { fromBase64 } from '../io/packed.ts';

const VERSION = '1';
export const MAX_PROGRAM_BYTES = 2 ** 20;
/** A browser unpacks each piece whole, however large it grows. Gzip grows at most a thousandfold. */
const PIECE_BYTES = 1024;

class LinkError extends Error {}

export function encodeProgram(text: string): string {
  const bytes = strToU8(text);
  if (bytes.length > MAX_PROGRAM_BYTES)
    throw new LinkError('A link holds a program of at most 1 MB. Download it instead.');
  const binary = Array.from(gzipSync(bytes, { level: 9, mtime: 0 }), (byte) => String.fromCharCode(byte)).join('');
  return `${VERSION}.${btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

function inPieces(bytes: Uint8Array): ReadableStream<BufferSource> {
  let start = 0;
  return new ReadableStream({
    pull(stream) {
      if (start < bytes.length) stream.enqueue(bytes.slice(start, (start += PIECE_BYTES)));
      else stream.close();
    },
  });
}

/** Stops at the limit, so that a small link cannot unpack to a huge text. */
async function unpackText(gzip: Uint8Array): Promise<string> {
  const reader = inPieces(gzip).pipeThrough(new DecompressionStream('gzip')).getReader();
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  let [text, size] = ['', 0];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    size += chunk.value.length;
    if (size > MAX_PROGRAM_BYTES) throw new LinkError('This link unpacks to more than 1 MB, so it was not opened.');
    text += decoder.decode(chunk.value, { stream: true });
  }
  return text + decoder.decode();
}

export async function decodeProgram(encoded: string): Promise<string> {
  const [, version, packed = ''] = /^(\d+)\.(.*)$/s.exec(encoded) ?? [];
  if (version !== undefined && version !== VERSION) {
    throw new LinkError(`This link is in format ${version}, and this playground reads format ${VERSION}.`);
  }
  try {
    if (!packed) throw new Error('It is empty.');
    return await unpackText(fromBase64(packed.replaceAll('-', '+').replaceAll('_', '/')));
  } catch (cause) {
    if (cause instanceof LinkError) throw cause;
    throw new LinkError('This link is damaged. It may have been cut short when it was copied.', { cause });
  }
}
