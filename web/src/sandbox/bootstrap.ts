/** The script of the sandboxed frame. It starts the worker and hands it the page's port. */
import { STOP_SIGNAL, type Equipment, type Launch, type WorkerMessage } from '../protocol/messages.ts';

/** The worker's first lines. They travel as text, so they can use nothing from outside this function. */
function workerMain(): void {
  self.onmessage = async ({ data: launch, ports: [port, supply] }: MessageEvent<Launch>) => {
    self.onmessage = null;
    if (!port || !supply) return;
    const supplied = await new Promise<MessageEvent<Equipment>>((resolve) => (supply.onmessage = resolve));
    supply.close();
    const boot = { ...launch, ...supplied.data };
    const asBlob = (code: string): string => URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
    const asData = (code: string): string =>
      `data:text/javascript,${encodeURIComponent(code).replace(/[()]/g, escape)}`;
    // WebKit imports no blobs in the sandbox of an isolated page.
    const publish = await import(/* @vite-ignore */ asBlob('')).then(
      () => asBlob,
      () => asData,
    );
    const [urls, folder] = [new Map<string, string>(), 'https://sandbox.invalid/'];
    const load = <Module>(specifier: string): Promise<Module> => import(/* @vite-ignore */ urls.get(specifier) ?? '');
    for (const [specifier, source] of boot.modules) {
      // The package's entries import its main file by path, and the worker imports them by name.
      const linked = source.replace(
        /\bfrom\s*"(?:\.\/(sessile)\.js|(sessile[\w/]*))"|(?<=[,(=]\s*)import\.meta\.url\b/g,
        (whole, file?: string, name?: string) => {
          const url = urls.get(file ?? name ?? '');
          return url ? `from "${url}"` : whole.startsWith('from') ? whole : `"${folder}"`;
        },
      );
      urls.set(specifier, publish(linked));
    }
    try {
      const main = await load<typeof import('./worker-main.ts')>('worker');
      await main.serve(port, boot, { urls, folder, publish, load });
    } catch (error) {
      port.postMessage({ type: 'failed', error: String(error) } satisfies WorkerMessage);
    }
  };
  self.postMessage('started');
}

function startWorker(url: string, type: WorkerType): Promise<Worker> {
  return new Promise((resolve, reject) => {
    const worker = new Worker(url, { type });
    worker.addEventListener('message', () => resolve(worker), { once: true });
    worker.addEventListener('error', reject);
  });
}

/**
 * In a sandboxed frame, WebKit lets only a `blob:` worker import blobs. Chromium starts no `blob:` module: it has
 * threads only in a classic `blob:` worker, and a GPU only in a `data:` one.
 */
function startSomeWorker(code: string, { need }: Launch): Promise<Worker> {
  const blob = URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  return startWorker(blob, 'module')
    .catch((refusal) =>
      need === 'threads' && crossOriginIsolated ? startWorker(blob, 'classic') : Promise.reject(refusal),
    )
    .catch(() => startWorker(`data:text/javascript,${encodeURIComponent(code)}`, 'module'));
}

const bell = URL.createObjectURL(new Blob(['']));

addEventListener('message', async ({ source, data, ports }: MessageEvent<Launch | typeof STOP_SIGNAL>) => {
  if (source !== parent) return;
  if (data === STOP_SIGNAL) return URL.revokeObjectURL(bell);
  // The ports stay here until the worker has started, so that the page can be told if it does not.
  const worker = await startSomeWorker(`(${workerMain})()`, data).catch(() => undefined);
  if (worker) return worker.postMessage({ ...data, bell }, [...ports]);
  const error = "Its worker was refused. The page's content security policy must allow worker-src data: blob:.";
  ports[0]?.postMessage({ type: 'failed', error } satisfies WorkerMessage);
});
