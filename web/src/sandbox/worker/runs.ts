import * as tf from 'sessile';
import type { Program } from './program.ts';
import { leavesOf, openGraphOf } from './values.ts';

const MAX_RUNS = 24;

export type Fetch = string | tf.Tensor | tf.Operation | tf.Variable;
type RunArguments = [fetches: unknown, feeds?: tf.Feeds];
type RunMethod = (this: tf.Session, ...args: RunArguments) => Promise<unknown>;

export interface RecordedRun {
  session: tf.Session;
  fetches: Fetch[];
  feeds?: tf.Feeds;
  names: string[];
  /** By node name; filled in only when nodes may run on the GPU. */
  devices?: [string, string][];
}

const nameOf = (fetch: Fetch | null): string => (typeof fetch === 'string' ? fetch : String(fetch?.name));

/** Watches what a program runs, so that the page can show it and can run more in the same session. */
export class RunLog {
  readonly runs = new Map<string, RecordedRun>();
  /** The session that the program used last. */
  session?: tf.Session;
  private isQuiet = false;

  private readonly ownership = new WeakMap<tf.Session, boolean>();

  constructor(
    private readonly program: Program,
    beforeRun: () => void,
    pace: (result: Promise<unknown>) => Promise<unknown>,
  ) {
    const { run, runSync } = tf.Session.prototype as unknown as Record<'run' | 'runSync', RunMethod>;
    const watches = (session: tf.Session, [structure, feeds]: RunArguments): boolean => {
      if (this.isQuiet || !this.isProgramsOwn(session)) return false;
      this.session = session;
      const fetches = leavesOf(structure) as Fetch[];
      const names = fetches.map(nameOf);
      const key = names.join();
      if (!this.runs.has(key) && this.runs.size < MAX_RUNS) this.runs.set(key, { session, fetches, feeds, names });
      beforeRun();
      return true;
    };
    Object.assign(tf.Session.prototype, {
      run(this: tf.Session, ...args: RunArguments): Promise<unknown> {
        return watches(this, args) ? pace(run.apply(this, args)) : run.apply(this, args);
      },
      runSync(this: tf.Session, ...args: RunArguments): unknown {
        watches(this, args);
        return runSync.apply(this, args);
      },
    });
  }

  /** For runs that the page asks for: they are not the program's, and go on after it has been stopped. */
  async quietly<T>(work: () => Promise<T>): Promise<T> {
    this.isQuiet = true;
    try {
      return await work();
    } finally {
      this.isQuiet = false;
    }
  }

  runsOn(graph: tf.Graph): RecordedRun[] {
    return [...this.runs.values()].filter(({ session }) => openGraphOf(session) === graph);
  }

  /** `sessile/data` computes in graphs of its own, where no node comes from a line of the program. */
  private isProgramsOwn(session: tf.Session): boolean {
    let isOwn = this.ownership.get(session);
    if (isOwn === undefined) {
      const ops = openGraphOf(session)?.getOperations() ?? [];
      isOwn = ops.length === 0 || ops.some(({ traceback }) => !traceback || this.program.siteOf(traceback));
      this.ownership.set(session, isOwn);
    }
    return isOwn;
  }
}

/** The device of each node that a run executes; none if the run cannot be planned, which the program is told itself. */
export function devicesOf(run: RecordedRun): [string, string][] {
  try {
    const { kernels } = run.session.explain(run.fetches, run.feeds);
    return (run.devices ??= kernels.flatMap(({ device, ops }) => ops.map((op): [string, string] => [op, device])));
  } catch {
    return run.devices ?? [];
  }
}
