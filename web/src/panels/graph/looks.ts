import type { Drawing } from '../../graph/layout.ts';
import type { Box } from '../../graph/scene.ts';
import type { Cell } from '../../model/cell.ts';
import { idsOf } from '../../sandbox/snapshot.ts';
import type { BoxLook } from './shapes.tsx';

/** How each box looks, given the selection, the highlight and where its nodes ran. */
export function looksOf(cell: Cell, { scene, boxes }: Drawing): Map<Box, Omit<BoxLook, 'isTabStop'>> {
  const highlight = cell.highlight.value;
  const looks = new Map(
    Array.from(boxes.keys(), (box) => {
      const isDimmed = highlight !== undefined && box.kind !== 'open';
      return [box, { isSelected: false, isLit: false, isDimmed, kernels: [] as number[], devices: [] as string[] }];
    }),
  );
  const lookOf = (name: string): ReturnType<typeof looks.get> => {
    const box = scene.boxOf[idsOf(scene.nodes).get(name) ?? -1];
    return box && looks.get(box);
  };
  for (const name of cell.selection.value) Object.assign(lookOf(name) ?? {}, { isSelected: true });
  for (const [name, kernel] of highlight?.nodes ?? []) {
    const look = Object.assign(lookOf(name) ?? { kernels: [] as number[] }, { isLit: true, isDimmed: false });
    if (kernel !== undefined && !look.kernels.includes(kernel)) look.kernels.push(kernel);
  }
  for (const [name, device] of cell.snapshot.value.placement) {
    const [devices, kind] = [lookOf(name)?.devices, /gpu/i.test(device) ? 'GPU' : 'CPU'];
    if (!devices?.includes(kind)) devices?.push(kind);
  }
  return looks;
}
