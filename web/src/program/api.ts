import entries from 'sessile/api.json';
import { catalogOf } from './catalog.ts';

export const api = catalogOf(entries);
