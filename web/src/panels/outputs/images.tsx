import { useSignal } from '@preact/signals';
import { Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { rasterOf, stopsOf } from '../../display/colors.ts';
import { formatNumber } from '../../display/format.ts';
import type { ImagesOutput, Picture } from '../../display/outputs.ts';
import { download } from '../../io/download.ts';
import { Button } from '../../ui/button.tsx';

/** Below this width a picture is a matrix whose cells should stay crisp; above it, a photograph. */
const CRISP_WIDTH = 200;

function paint(canvas: HTMLCanvasElement, output: ImagesOutput): void {
  const { width, height, data } = rasterOf(output);
  Object.assign(canvas, { width, height });
  canvas.getContext('2d')?.putImageData(new ImageData(data, width, height), 0, 0);
}

function savePng(output: ImagesOutput & { title?: string }): void {
  const canvas = document.createElement('canvas');
  paint(canvas, output);
  canvas.toBlob((blob) => blob && download(`${output.title ?? 'image'}.png`, blob, 'image/png'));
}

function valueAt(picture: Picture | undefined, row: number, column: number): string {
  if (!picture) return '';
  const start = (row * picture.width + column) * picture.channels;
  const values = Array.from(picture.values.subarray(start, start + picture.channels), (value) =>
    formatNumber(value, 4),
  );
  return `[${row}, ${column}] = ${values.join(', ')}`;
}

interface PictureProps {
  picture: Picture;
  output: ImagesOutput & { title?: string };
  onPoint(cell: [row: number, column: number] | undefined): void;
}

function PictureView({ picture, output, onPoint }: PictureProps): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height, caption } = picture;
  useLayoutEffect(() => {
    if (canvas.current) paint(canvas.current, { ...output, pictures: [picture], columns: 1 });
  }, [picture]);
  const point = ({ offsetX, offsetY }: PointerEvent): void => {
    const { clientWidth = 1, clientHeight = 1 } = canvas.current ?? {};
    const index = (share: number, size: number): number => Math.max(0, Math.min(size - 1, Math.floor(share * size)));
    onPoint([index(offsetY / clientHeight, height), index(offsetX / clientWidth, width)]);
  };
  return (
    <div class="picture">
      <canvas
        ref={canvas}
        class={width < CRISP_WIDTH ? 'crisp' : ''}
        style={{ '--aspect': width / height }}
        role="img"
        aria-label={`${caption ?? output.title ?? 'Image'}, ${height} by ${width}`}
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={() => onPoint(undefined)}
      />
      {caption !== undefined && <span>{caption}</span>}
    </div>
  );
}

export function ImagesView({ output }: { output: ImagesOutput }): VNode {
  const { pictures, colormap, range, columns } = output;
  const pointed = useSignal<{ picture: number; cell: [number, number] } | undefined>(undefined);
  return (
    <>
      <div class="pictures" style={{ '--columns': Math.min(columns, pictures.length) }}>
        {pictures.map((picture, index) => (
          <PictureView
            picture={picture}
            output={output}
            onPoint={(cell) => (pointed.value = cell && { picture: index, cell })}
          />
        ))}
      </div>
      <div class="image-foot">
        {pictures.some(({ channels }) => channels === 1) && (
          <span class="color-bar">
            {formatNumber(range[0], 3)}
            <i style={{ background: `linear-gradient(to right, ${stopsOf(colormap, 12).join()})` }} />
            {formatNumber(range[1], 3)}
          </span>
        )}
        <span class="readout">{pointed.value && valueAt(pictures[pointed.value.picture], ...pointed.value.cell)}</span>
        <Button label="Download PNG" icon={Download} look="icon" onClick={() => savePng(output)} />
      </div>
    </>
  );
}
