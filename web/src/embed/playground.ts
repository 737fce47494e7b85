/** The large part of `sessile/embed`. A classic script can export nothing, so it leaves `mount` for the loader to find. */
import { mount } from './mount.tsx';

Reflect.set(globalThis, Symbol.for('sessile-playground'), mount);
