// The thread of the command on which Python and the engine run.
import fs from 'node:fs';
import tty from 'node:tty';
import { parentPort, workerData } from 'node:worker_threads';
import type { PyodideAPI } from 'pyodide';
import { ready } from 'sessile';
import { loadPython } from 'sessile/python';
import { servicesOf } from '../../../web/src/display/python.js';
import { createTerminal } from '../../../web/src/display/terminal.js';
import { Client, type Link } from './channel.js';
import { mountDisk, posixPath } from './disk.js';
import { startPyodide } from './snapshot.js';
import type { Tasks } from './tasks.js';

export interface Job {
  /** Null for standard input. */
  program: string | null;
  argv: string[];
  threads: number | undefined;
  link: Link;
}

const { program, argv, threads, link } = workerData as Job;
const main = new Client<Tasks>(link);

const terminal = createTerminal((line) => fs.writeSync(1, `${line}\n`));

const services = {
  ...servicesOf(terminal.display),
  sleep: (seconds: number) => main.sleep(seconds * 1000),
  takeInterrupt: () => main.takeInterrupt(),
  fetch: (...[url, method, headers, body]: Parameters<Tasks['fetch']>) =>
    main.begin('fetch', url, method, headers, body?.slice() ?? null)(true) ?? 'interrupted',
  watchesFigures: () => false,
  showFigure: (id: number, spec: string) => main.begin('showFigure', id, spec)(),
  drawFigure: (...[spec, format]: Parameters<Tasks['drawFigure']>) => main.begin('drawFigure', spec, format)(),
};

function connectStreams(pyodide: PyodideAPI): void {
  let unread: Uint8Array = new Uint8Array();
  let awaited: ((yields: boolean) => Uint8Array | undefined) | undefined;

  function read(buffer: Uint8Array): number {
    if (unread.length === 0) {
      const chunk = (awaited ??= main.begin('readInput'))(true);
      if (!chunk) throw Object.assign(new Error('interrupted'), { code: 'EINTR' });
      [unread, awaited] = [chunk, undefined];
    }
    const part = unread.subarray(0, buffer.length);
    buffer.set(part);
    unread = unread.subarray(part.length);
    return part.length;
  }

  const writer = (descriptor: number) => ({
    isatty: tty.isatty(descriptor),
    write: (bytes: Uint8Array) => fs.writeSync(descriptor, bytes),
  });
  pyodide.setStdin({ read, isatty: tty.isatty(0) });
  pyodide.setStdout(writer(1));
  pyodide.setStderr(writer(2));
}

const [pyodide] = await Promise.all([startPyodide(), ready({ threads, webgpu: false })]);
await loadPython({ pyodide, services });
connectStreams(pyodide);
mountDisk(pyodide, (folder) => main.begin('changeFolder', folder)());
const run = pyodide.pyimport('sessile.command.main') as (settings: string) => number;
pyodide.setInterruptBuffer(main.interruptBuffer());
try {
  const status = run(JSON.stringify({ path: program && posixPath(program), argv, environment: process.env }));
  terminal.finish();
  parentPort?.postMessage(status);
} catch (error) {
  // `os._exit` leaves the interpreter this way.
  const { status } = error as { status?: number };
  if (status === undefined) throw error;
  parentPort?.postMessage(status);
}
