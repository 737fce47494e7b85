import { messageOf } from '../display/format.ts';
import type { Files } from '../io/files.ts';
import type { Language } from '../protocol/language.ts';
import { STOP_SIGNAL } from '../protocol/messages.ts';
import type { Call, Device, Equipment, Launch, Part, Report, Requests, WorkerMessage } from '../protocol/messages.ts';
import bootstrap from './bootstrap.ts?bundle';
import { figureEquipment, keepImage, mnistFor, pythonEquipment } from './python-files.ts';

/** It names no host, so nothing in the frame or its workers can reach a network. */
const POLICY =
  "default-src 'none'; connect-src blob:; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob: data:; worker-src blob: data:";

export interface SandboxOptions extends Pick<Launch, 'need'> {
  purpose?: Language | 'figures';
}

const EQUIPMENT = { javascript: undefined, python: pythonEquipment, figures: figureEquipment };

/** The rejection of every request that a sandbox had not answered when it was closed. */
export class SandboxClosed extends Error {
  constructor() {
    super('The program was stopped by force, and its session went with it. Run it again.');
  }
}

/** The frame inherits the page's policy, and cannot report that its one script was refused. */
function allowsInlineScripts(): boolean {
  const probe = Object.assign(document.createElement('script'), { text: 'document.currentScript.id = "ran"' });
  document.head.appendChild(probe).remove();
  return probe.id === 'ran';
}

/** A worker inside a frame that has an origin of its own: no storage, no cookies, no network, no access to the page. */
export class Sandbox {
  private readonly frame = document.createElement('iframe');
  private readonly channel = new MessageChannel();
  private readonly pending = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private calls = 0;
  private ended?: Error;

  constructor(device: Device, onReport: (report: Report) => void, options: SandboxOptions = {}) {
    let isFirst = true;
    this.channel.port1.onmessage = ({ data }: MessageEvent<WorkerMessage>) => {
      // Other programs will start from an image, so one is taken only before this one can have run.
      if (data.type === 'image') return void (isFirst && keepImage(data.bytes));
      isFirst = false;
      if (data.type === 'failed') return this.fail(data.error);
      if (data.type !== 'reply') return onReport(data);
      const request = this.pending.get(data.id);
      this.pending.delete(data.id);
      if (data.error === undefined) request?.resolve(data.value);
      else request?.reject(new Error(data.error));
    };
    this.start(device, options).catch((error: unknown) => this.fail(messageOf(error)));
  }

  get hasEnded(): boolean {
    return this.ended !== undefined;
  }

  ask<Method extends keyof Requests>(
    method: Method,
    ...args: Parameters<Requests[Method]>
  ): Promise<Awaited<ReturnType<Requests[Method]>>> {
    if (this.ended) return Promise.reject(this.ended);
    if (method === 'stop') this.frame.contentWindow?.postMessage(STOP_SIGNAL, '*');
    return new Promise((resolve, reject) => {
      this.pending.set(++this.calls, { resolve, reject });
      this.channel.port1.postMessage({ id: this.calls, method, args } satisfies Call);
    });
  }

  async runPython(part: Part, files: Files): Promise<void> {
    const mnist = await mnistFor(part.text, files);
    if (mnist) await this.ask('setMnist', mnist);
    await this.ask('run', part);
  }

  /** Removing the frame ends even an endless loop, and sooner than terminating the worker would. */
  close(reason: Error = new SandboxClosed()): void {
    this.ended ??= reason;
    this.channel.port1.onmessage = null;
    this.channel.port1.close();
    this.frame.remove();
    for (const { reject } of this.pending.values()) reject(reason);
    this.pending.clear();
  }

  private fail(reason: string): void {
    this.close(new Error(`The engine did not start. ${reason}`));
  }

  private async start(device: Device, { purpose = 'javascript', need }: SandboxOptions): Promise<void> {
    if (!allowsInlineScripts()) {
      throw new Error("The page's content security policy must allow script-src 'unsafe-inline'.");
    }
    const { frame } = this;
    frame.sandbox.add('allow-scripts');
    if (crossOriginIsolated) frame.allow = 'cross-origin-isolated *';
    frame.style.display = 'none';
    frame.title = 'Sessile sandbox';
    frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>${bootstrap}</script>`;
    const loaded = new Promise((resolve) => frame.addEventListener('load', resolve, { once: true }));
    document.documentElement.append(frame);

    const supply = new MessageChannel();
    const launch: Omit<Launch, 'bell'> = { language: purpose === 'python' ? purpose : 'javascript', device, need };
    const launched = loaded.then(() =>
      frame.contentWindow?.postMessage(launch, '*', [this.channel.port2, supply.port2]),
    );

    const loadingRuntime = import('./runtime.ts').then(({ loadRuntime }) => loadRuntime());
    const [runtime, more] = await Promise.all([loadingRuntime, EQUIPMENT[purpose]?.(), launched]);
    const equipment: Equipment = {
      modules: [...runtime.modules, ...(more?.modules ?? [])],
      files: new Map([...runtime.files, ...(more?.files ?? [])]),
      image: more?.image,
    };
    if (!this.ended) supply.port1.postMessage(equipment);
  }
}
