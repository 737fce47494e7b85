import type { Point, Rectangle } from '../../graph/geometry.ts';
import type { Drawing } from '../../graph/layout.ts';
import type { Box } from '../../graph/scene.ts';

export const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The box that an arrow key leads to: the nearest one that way, with sideways distance counting double. */
export function neighbourOf({ boxes }: Drawing, from: Rectangle, direction: Point): Box | undefined {
  const centre = ({ x, y, width }: Rectangle): Point => ({ x: x + width / 2, y });
  const costs = [...boxes].map(([box, frame]) => {
    const [dx, dy] = [centre(frame).x - centre(from).x, frame.y - from.y];
    const ahead = dx * direction.x + dy * direction.y;
    return { box, cost: ahead > 1 ? ahead + 2 * Math.abs(dx * direction.y + dy * direction.x) : Infinity };
  });
  return costs.filter(({ cost }) => cost < Infinity).sort((a, b) => a.cost - b.cost)[0]?.box;
}
