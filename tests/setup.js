// Every test starts with a running engine and an empty default graph.
import * as tf from 'sessile';
import { afterAll, beforeEach, vi } from 'vitest';

await tf.ready();
beforeEach(() => tf.resetDefaultGraph());

// The next file may run in the same process.
afterAll(() => void vi.restoreAllMocks().unstubAllGlobals());
