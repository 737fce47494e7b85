import type { Box, Link } from './scene.ts';

export interface Point {
  x: number;
  y: number;
}

export interface Rectangle extends Point {
  width: number;
  height: number;
}

const CORNER_RADIUS = 8;
/** Control edges leave and arrive this far from a box's right side, clear of the data ports. */
export const CONTROL_INSET = 11;

/** The x of a data port, within a box that has `count` of them on that side. */
export function portX({ width }: Box, count: number, index: number | undefined): number {
  if (index === undefined) return width / 2;
  return width / 2 + (index - (count - 1) / 2) * Math.min(30, (width - 36) / count);
}

export function sourceX({ kind, from, output }: Link): number {
  if (kind === 'control') return from.width - CONTROL_INSET;
  // A reference leaves on the left, so that its line never shares a stretch with the value's.
  return kind === 'reference' ? CONTROL_INSET + 3 : portX(from, from.outputs, output);
}

export function targetX({ kind, to, input }: Link): number {
  if (kind === 'control') return to.width - CONTROL_INSET;
  return kind === 'reference' && input === undefined ? CONTROL_INSET + 3 : portX(to, to.inputs, input);
}

/** An SVG path through the points, with rounded corners. */
export function roundedPath(points: readonly Point[]): string {
  const towards = (from: Point, to: Point): string => {
    const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
    const share = Math.min(CORNER_RADIUS, length / 2) / length;
    return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
  };
  return points
    .map((point, i) => {
      const [before, after] = [points[i - 1], points[i + 1]];
      if (!before || !after) return `${before ? 'L' : 'M'}${point.x} ${point.y}`;
      return `L${towards(point, before)}Q${point.x} ${point.y} ${towards(point, after)}`;
    })
    .join('');
}
