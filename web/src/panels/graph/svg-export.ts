const PROPERTIES = [
  'fill',
  'stroke',
  'stroke-width',
  'stroke-dasharray',
  'opacity',
  'font-family',
  'font-size',
  'font-weight',
  'text-anchor',
  'paint-order',
];

/** The whole drawing as a file that stands alone, in the colours that it has on the page. */
export function exportSvg(svg: SVGSVGElement, { width, height }: { width: number; height: number }): string {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const originals = svg.querySelectorAll('*');
  copy.querySelectorAll('*').forEach((element, i) => {
    const style = getComputedStyle(originals[i] ?? svg);
    if (element.localName !== 'g')
      for (const name of PROPERTIES) element.setAttribute(name, style.getPropertyValue(name));
    else element.setAttribute('opacity', style.opacity);
  });
  copy.querySelectorAll('.port-reach, .port.control').forEach((element) => element.remove());
  for (const element of [copy, ...copy.querySelectorAll('*')]) {
    for (const name of element.getAttributeNames())
      if (/^(aria-|data-|class|role|tabindex|style)/.test(name)) element.removeAttribute(name);
  }
  copy.firstElementChild?.removeAttribute('transform');
  copy.setAttribute('viewBox', `0 0 ${width} ${height}`);
  copy.setAttribute('width', String(width));
  copy.setAttribute('height', String(height));
  copy.style.background = getComputedStyle(svg).backgroundColor;
  return new XMLSerializer().serializeToString(copy);
}
