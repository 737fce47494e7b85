// A cross-origin isolated static server on loopback.

import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = fileURLToPath(new URL('.', import.meta.url));
const types = { '.js': 'text/javascript', '.mjs': 'text/javascript', '.wasm': 'application/wasm' };
const isolation = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Serves this folder, and the built package under /sessile/. `downloads` collects the library files sent. */
export async function serve() {
  const imports = { sessile: '/sessile/sessile.js' };
  const html = `<!doctype html><link rel="icon" href="data:,">
    <script type="importmap">${JSON.stringify({ imports })}</script>`;
  const downloads = new Map();

  const server = createServer(async (request, response) => {
    const send = (status, type, body) => response.writeHead(status, { ...isolation, 'Content-Type': type }).end(body);
    const path = new URL(request.url, 'http://127.0.0.1').pathname; // Resolves every "..".
    if (path === '/') return send(200, 'text/html', html);
    const inSessile = path.startsWith('/sessile/');
    const file = inSessile ? join(here, '../../dist', path.slice('/sessile/'.length)) : join(here, path);
    const body = await readFile(file).catch(() => null);
    if (!body) return send(404, 'text/plain', 'not found');
    if (inSessile || path.startsWith('/node_modules/')) downloads.set(path, body);
    send(200, types[extname(path)] ?? 'application/octet-stream', body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { url: `http://127.0.0.1:${server.address().port}/`, downloads, close: () => server.close() };
}
