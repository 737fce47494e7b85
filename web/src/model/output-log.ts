import { signal } from '@preact/signals';
import { OutputBuffer } from '../display/output-buffer.ts';
import type { Output } from '../display/outputs.ts';

/** The outputs of a run. However fast they arrive, the page sees them once a frame. */
export class OutputLog {
  readonly view = signal<{ entries: [key: string, output: Output][]; dropped: number }>({ entries: [], dropped: 0 });
  private buffer = new OutputBuffer();
  private runs = 0;
  private frame?: number;

  add(outputs: readonly Output[], dropped = 0): void {
    for (const output of outputs) this.buffer.add(output);
    this.buffer.dropped += dropped;
    this.frame ??= requestAnimationFrame(() => this.publish());
  }

  clear(): void {
    this.buffer = new OutputBuffer();
    this.runs++;
    this.publish();
  }

  publish(): void {
    cancelAnimationFrame(this.frame ?? 0);
    this.frame = undefined;
    const { entries, dropped } = this.buffer;
    this.view.value = {
      entries: Array.from(entries, ([key, output]) => [`${this.runs} ${typeof key} ${key}`, output]),
      dropped,
    };
  }
}
