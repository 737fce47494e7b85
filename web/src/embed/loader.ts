/**
 * `sessile/embed`: defines `<sessile-playground>`, and fetches the playground when the first one comes into view.
 * It has no imports or exports, so that it runs both as a classic script and as a module.
 */
import type { Mount } from './mount.tsx';

const TAG = 'sessile-playground';
const PLAYGROUND = './playground.js';

/** Set while a classic script runs, and never for a module. */
const script = globalThis.document?.currentScript as HTMLScriptElement | null | undefined;
let loading: Promise<Mount> | undefined;

/** A script tag needs no CORS headers and no server, which `import()` does. */
function addScript(url: URL): Promise<unknown> {
  return new Promise((onload, onerror) => {
    document.head.append(
      Object.assign(document.createElement('script'), { src: url.href, charset: 'utf-8', onload, onerror }),
    );
  });
}

async function load(): Promise<Mount> {
  const isBesidePlayground = script && /\/embed\.js$/.test(new URL(script.src, location.href).pathname);
  await (isBesidePlayground ? addScript(new URL(PLAYGROUND, script.src)) : import('./playground.js'));
  return Reflect.get(globalThis, Symbol.for(TAG)) as Mount;
}

function define(): void {
  class SessilePlayground extends HTMLElement {
    private readonly root = this.attachShadow({ mode: 'open' });
    private readonly observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && void this.start(),
      { rootMargin: '100px' },
    );
    private unmount?: () => void;

    connectedCallback(): void {
      this.wait('');
      this.observer.observe(this);
    }

    disconnectedCallback(): void {
      this.observer.disconnect();
      this.unmount?.();
      this.unmount = undefined;
    }

    /** Holds the place, so that examples further down are not taken to be in view. */
    private wait(message: string): void {
      const box = Object.assign(document.createElement('div'), { textContent: message });
      box.style.cssText = 'display:grid;place-items:center;min-height:22rem;border:1px solid #8884;border-radius:10px';
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(':host{display:block}');
      this.root.adoptedStyleSheets = [sheet];
      this.root.replaceChildren(box);
    }

    private async start(): Promise<void> {
      this.observer.disconnect();
      this.wait('Loading the example…');
      const mount = await (loading ??= load()).catch(() => undefined);
      if (document.readyState === 'loading')
        await new Promise((resolve) => addEventListener('DOMContentLoaded', resolve));
      if (!mount) this.wait(`The example could not load ${PLAYGROUND}, which belongs beside embed.js.`);
      else if (this.isConnected) this.unmount ??= mount(this, this.root);
    }
  }
  customElements.define(TAG, SessilePlayground);
}

// There are no custom elements where a page is rendered on a server.
if (globalThis.customElements && !customElements.get(TAG)) define();
