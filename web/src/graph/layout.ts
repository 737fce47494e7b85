/** Places a scene with ELK's layered algorithm, in a worker so that the page never waits for it. */
import ELK, { type ElkExtendedEdge, type ElkNode, type ElkPort } from 'elkjs/lib/elk-api.js';
import { unpack } from '../io/packed.ts';
import { sourceX, targetX, type Point, type Rectangle } from './geometry.ts';
import { BOX_HEIGHT, HEADER_HEIGHT, type Box, type Link, type Scene } from './scene.ts';

export interface Drawing {
  scene: Scene;
  width: number;
  height: number;
  /** Outer boxes come before the ones inside them. */
  boxes: Map<Box, Rectangle>;
  routes: Map<Link, Point[]>;
}

const LAYERS = {
  'elk.layered.spacing.nodeNodeBetweenLayers': '26',
  'elk.layered.spacing.edgeNodeBetweenLayers': '16',
  'elk.layered.spacing.edgeEdgeBetweenLayers': '8',
  'elk.spacing.nodeNode': '22',
  'elk.spacing.edgeNode': '14',
  'elk.spacing.edgeEdge': '8',
};

const ROOT_OPTIONS = {
  ...LAYERS,
  'elk.algorithm': 'layered',
  'elk.direction': 'DOWN',
  'elk.hierarchyHandling': 'INCLUDE_CHILDREN',
  'elk.layered.nodePlacement.bk.fixedAlignment': 'BALANCED',
  'elk.json.shapeCoords': 'ROOT',
  'elk.json.edgeCoords': 'ROOT',
  'elk.padding': '[top=8,left=8,bottom=8,right=8]',
};

let engine: Promise<InstanceType<typeof ELK>> | undefined;

async function startEngine(): Promise<InstanceType<typeof ELK>> {
  const { default: packed } = await import('elkjs/lib/elk-worker.min.js?packed');
  const url = URL.createObjectURL(new Blob([await unpack(packed).blob()], { type: 'text/javascript' }));
  return new ELK({ algorithms: ['layered'], workerFactory: () => new Worker(url) });
}

export async function layOut(scene: Scene): Promise<Drawing> {
  const elkNodes = new Map<Box, ElkNode>();
  const elkNodeOf = (box: Box): ElkNode => {
    const node: ElkNode = { id: `box${elkNodes.size}` };
    elkNodes.set(box, node);
    if (box.kind !== 'open') {
      return Object.assign(node, {
        width: box.width,
        height: BOX_HEIGHT,
        ports: [],
        layoutOptions: { 'elk.portConstraints': 'FIXED_POS' },
      });
    }
    // Room for the label, where the contents are narrower than it.
    const side = Math.max(12, (box.width - Math.max(...box.children.map(({ width }) => width))) / 2);
    const padding = `[top=${HEADER_HEIGHT + 4},left=${side},bottom=12,right=${side}]`;
    return Object.assign(node, {
      children: box.children.map(elkNodeOf),
      layoutOptions: { ...LAYERS, 'elk.padding': padding },
    });
  };
  const portOf = (box: Box, side: 'NORTH' | 'SOUTH', x: number): string => {
    const node = elkNodes.get(box);
    const port: ElkPort = {
      id: `${node?.id}${side}${x}`,
      x,
      y: side === 'NORTH' ? 0 : BOX_HEIGHT,
      layoutOptions: { 'elk.port.side': side },
    };
    if (!node?.ports?.some(({ id }) => id === port.id)) node?.ports?.push(port);
    return port.id;
  };

  const children = scene.boxes.map(elkNodeOf);
  const edges = scene.links.map((link, i): ElkExtendedEdge => ({
    id: String(i),
    sources: [portOf(link.from, 'SOUTH', sourceX(link))],
    targets: [portOf(link.to, 'NORTH', targetX(link))],
  }));
  const elk = await (engine ??= startEngine());
  const placed = await elk.layout<ElkNode>({ id: 'root', layoutOptions: ROOT_OPTIONS, children, edges });

  const rectangles = new Map<string, Rectangle>();
  const pending = [...(placed.children ?? [])];
  for (const { id, x = 0, y = 0, width = 0, height = 0, children: inner = [] } of pending) {
    rectangles.set(id, { x, y, width, height });
    pending.push(...inner);
  }
  const pointsOf = ({ sections = [] }: ElkExtendedEdge): Point[] =>
    sections.flatMap(({ startPoint, bendPoints = [], endPoint }) => [startPoint, ...bendPoints, endPoint]);
  const routes = new Map(placed.edges?.map((edge) => [edge.id, pointsOf(edge)]));
  return {
    scene,
    width: placed.width ?? 0,
    height: placed.height ?? 0,
    boxes: new Map(
      [...elkNodes].map(([box, { id }]) => [box, rectangles.get(id) ?? { x: 0, y: 0, width: 0, height: 0 }]),
    ),
    routes: new Map(scene.links.map((link, i) => [link, routes.get(String(i)) ?? []])),
  };
}
