import { weightOf, type Output } from './outputs.ts';

const MAX_OUTPUTS = 400;
const MAX_BYTES = 96 * 2 ** 20;

/** The newest outputs, bounded in count and in bytes. One with a known id takes the place of its predecessor. */
export class OutputBuffer {
  /** Keyed by id, or by a serial number where there is none; in order of first appearance. */
  readonly entries = new Map<string | number, Output>();
  dropped = 0;
  private serial = 0;
  private bytes = 0;

  add(output: Output): void {
    const key = output.id ?? this.serial++;
    const replaced = this.entries.get(key);
    this.bytes += weightOf(output) - (replaced ? weightOf(replaced) : 0);
    this.entries.set(key, output);
    while (this.entries.size > MAX_OUTPUTS || (this.bytes > MAX_BYTES && this.entries.size > 1)) this.dropOldest();
  }

  /** Outputs with ids are what a reader watches, so a flood of others pushes them out last. */
  private dropOldest(): void {
    let victim: [string | number, Output] | undefined;
    for (const entry of this.entries) {
      victim ??= entry;
      if (typeof entry[0] === 'number' && entry[0] !== this.serial - 1) {
        victim = entry;
        break;
      }
    }
    if (!victim) return;
    this.entries.delete(victim[0]);
    this.bytes -= weightOf(victim[1]);
    this.dropped++;
  }
}
