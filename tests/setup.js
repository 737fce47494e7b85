// Every test starts with a running engine and an empty default graph.
import * as tf from 'sessile';
import { beforeEach } from 'vitest';

await tf.ready();
beforeEach(() => tf.resetDefaultGraph());
