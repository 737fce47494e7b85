/** The boxes and links of a drawing, as SVG. */
import type { VNode } from 'preact';
import { roundedPath, type Point, type Rectangle } from '../../graph/geometry.ts';
import { BOX_HEIGHT, HEADER_HEIGHT, type Box, type Link } from '../../graph/scene.ts';
import type { BoxLook } from './looks.ts';
import { portsOf, type Port } from './wire.ts';

const KERNEL_COLORS = 6;

interface BoxProps {
  box: Box;
  frame: Rectangle;
  look: BoxLook;
  isTabStop: boolean;
  onChoose(event: MouseEvent): void;
  onToggle(): void;
  onPort(port: Port, event: PointerEvent): void;
}

function PortShape({ port, onPort }: { port: Port; onPort(event: PointerEvent): void }): VNode {
  const isControl = port.index === undefined;
  return (
    <g
      class={isControl ? 'port control' : 'port'}
      data-port={`${port.side} ${port.index ?? 'control'}`}
      transform={`translate(${port.x} ${port.y})`}
      onPointerDown={onPort}
    >
      <circle class="port-reach" r={9} />
      {isControl ? <path class="port-mark" d="M0-4.5 4.5 0 0 4.5-4.5 0Z" /> : <circle class="port-mark" r={3} />}
    </g>
  );
}

function Badge({ text, x, className }: { text: string; x: number; className: string }): VNode {
  const width = text.length * 6 + 9;
  return (
    <g class={`badge ${className}`} transform={`translate(${x < 0 ? x : x - width} -8)`}>
      <rect width={width} height={15} rx={7.5} />
      <text x={width / 2} y={11}>
        {text}
      </text>
    </g>
  );
}

export function BoxShape({ box, frame, look, isTabStop, onChoose, onToggle, onPort }: BoxProps): VNode {
  const { item, kind, label, detail } = box;
  const { x, y, width, height } = frame;
  const [isOpen, isScope] = [kind === 'open', item.children.length > 0];
  const [kernel] = look.kernels;
  const states = [
    look.isSelected && 'selected',
    look.isDimmed && 'dimmed',
    look.isLit && 'lit',
    kernel && look.kernels.length === 1 && `fused kernel-${kernel % KERNEL_COLORS}`,
  ];
  const middle = (width - (isScope ? 14 : 0)) / 2;
  const toggle = (event: Event): void => {
    event.stopPropagation();
    onToggle();
  };
  return (
    <g
      class={['box', kind, ...states.filter(Boolean)].join(' ')}
      data-key={item.key}
      transform={`translate(${x} ${y})`}
      role="button"
      aria-description={item.key}
      aria-expanded={isScope ? isOpen : undefined}
      aria-current={look.isSelected}
      tabindex={isTabStop ? 0 : -1}
      onClick={onChoose}
    >
      {kind === 'folded' && <rect class="sheet" x={3} y={3} width={width} height={height} rx={8} />}
      <rect class="face" width={width} height={height} rx={kind === 'placeholder' ? BOX_HEIGHT / 2 : 8} />
      <text class="label" x={isOpen ? 12 : middle} y={isOpen ? 20 : 17}>
        {label}
      </text>{' '}
      {!isOpen && (
        <text class="detail" x={middle} y={30}>
          {detail}
        </text>
      )}
      {isScope && (
        <g
          class="fold"
          transform={`translate(${width - 14} ${(isOpen ? HEADER_HEIGHT : BOX_HEIGHT) / 2})`}
          onClick={toggle}
        >
          <circle r={10} />
          <path d={isOpen ? 'M-3.5 0h7' : 'M-3.5 0h7M0-3.5v7'} />
        </g>
      )}
      {portsOf(box).map((port) => (
        <PortShape port={port} onPort={(event) => onPort({ ...port, x: port.x + x, y: port.y + y }, event)} />
      ))}
      {kernel && (
        <Badge
          text={look.kernels.length > 1 ? `${look.kernels.length} kernels` : `k${kernel}`}
          x={-6}
          className="kernel"
        />
      )}
      {look.devices.length > 0 && (
        <Badge text={look.devices.join('+')} x={width + 14} className={look.devices.includes('GPU') ? 'gpu' : 'cpu'} />
      )}
    </g>
  );
}

interface LinkProps {
  link: Link;
  route: Point[];
  state: '' | 'active' | 'dimmed';
  /** Links that leave by the same port share one label. */
  isLabelled: boolean;
}

export function LinkShape({ link, route, state, isLabelled }: LinkProps): VNode | null {
  const [start, end] = [route[0], route.at(-1)];
  if (!start || !end) return null;
  const tip = end.y - (link.input === undefined ? 0 : 3);
  return (
    <g class={`link-${link.kind} ${state}`}>
      <path class="line" d={roundedPath([...route.slice(0, -1), { x: end.x, y: tip - 5 }])} />
      <path class="arrow" d={`M${end.x} ${tip}l-3.5-6.5h7Z`} />
      {isLabelled && (
        <text class="shape-label" x={start.x + 6} y={start.y + 13}>
          {link.label}
        </text>
      )}
    </g>
  );
}
