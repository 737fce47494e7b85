import { computed, signal } from '@preact/signals';
import { hierarchyOf, openByDefault, scopesAround, type Item } from '../../graph/hierarchy.ts';
import { sceneOf } from '../../graph/scene.ts';
import type { Cell } from '../../model/cell.ts';

/** Which scopes the reader has opened or brought in. It goes by name, so it holds from one run to the next. */
export class Folding {
  private readonly chosen = signal<ReadonlyMap<string, boolean>>(new Map());
  readonly broughtIn = signal<ReadonlySet<string>>(new Set());
  readonly hierarchy = computed(() => hierarchyOf(this.cell.snapshot.value.nodes));
  private readonly defaults = computed(() => openByDefault(this.hierarchy.value, this.cell.snapshot.value.nodes));
  readonly scene = computed(() =>
    sceneOf(
      this.cell.snapshot.value.nodes,
      this.hierarchy.value,
      (item) => this.isOpen(item),
      ({ key }) => this.broughtIn.value.has(key),
    ),
  );

  constructor(private readonly cell: Cell) {}

  isOpen({ key }: Item): boolean {
    return this.chosen.value.get(key) ?? this.defaults.value.has(key);
  }

  toggle(item: Item): void {
    this.chosen.value = new Map(this.chosen.value).set(item.key, !this.isOpen(item));
  }

  toggleAside({ key }: Item): void {
    const keys = new Set(this.broughtIn.value);
    if (!keys.delete(key)) keys.add(key);
    this.broughtIn.value = keys;
  }

  /** Opens whatever hides a node. */
  reveal(node: number): void {
    const leaf = this.hierarchy.value.leaves[node];
    const around = scopesAround(leaf);
    const hiding = around.filter((scope) => scope.node !== node);
    this.chosen.value = new Map([...this.chosen.value, ...hiding.map(({ key }) => [key, true] as const)]);
    this.broughtIn.value = new Set(this.broughtIn.value).add((around.at(-1) ?? leaf)?.key ?? '');
  }
}
