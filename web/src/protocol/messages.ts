/** The messages between the page and the worker that runs a program. All are plain data. */
import type { Output } from '../display/outputs.ts';
import type { Files } from '../io/files.ts';
import type { Language } from './language.ts';
import type { Problem, Snapshot } from './snapshot.ts';
import type { FileDescription } from './tables.ts';

export type Device = 'cpu' | 'gpu';
export type ExportFormat = 'pb' | 'pbtxt' | 'metagraph' | 'savedmodel';

/** The global through which a prepared program reports each top-level statement that it finishes. */
export const STATEMENT_HOOK = '__sessileFinished';

/**
 * What prepared code has around a call whose result a function returns. JavaScriptCore would drop the frame of a
 * function that ends in a call, and with it the line of the nodes that the call makes.
 */
export const FRAME_KEEPERS = ['/*<*/[(', ')][0]/*>*/'] as const;

/** What a module's specifier becomes in prepared code, until the worker knows its blob URL. */
export const moduleToken = (specifier: string): string => `"sessile-module:${specifier}"`;

/** What a sandbox is given to run, since it cannot fetch anything itself. */
export interface Equipment {
  /** ES modules by specifier, each importing only those before it. */
  modules: [specifier: string, source: string][];
  /** What those would fetch, by name. */
  files: Files;
  /** The memory of a Python that has started and has run nothing. */
  image?: Uint8Array;
}

/**
 * What the page sends to the frame, and the frame to its worker. Two ports go with it: one for calls, and one on which
 * the `Equipment` follows. In a message to a frame of another origin, that would hold Chromium up for a second.
 */
export interface Launch {
  device: Device;
  language: Language;
  /** Chromium gives a sandbox either threads or a GPU. */
  need?: 'threads' | 'threads and GPU';
  /** A blob URL, which the frame adds, and revokes when it is sent `STOP_SIGNAL`. */
  bell: string;
}

export type Boot = Launch & Equipment;

export const STOP_SIGNAL = 'stop';

/** One piece of a program. Parts that run in one sandbox share its graph and their top-level names. */
export interface Part {
  part: number;
  /** As the author wrote it. */
  text: string;
  /** As `prepare` made it, with every line where it was, and every column but for `FRAME_KEEPERS`. Python needs none. */
  code?: string;
}

/** As the text of a feed, it stands for the value that the program itself first fed. */
export const AS_IN_PROGRAM = 'as in the program';

/** What to fetch or feed, by name: `x:0` is a tensor and `x` an operation. */
export interface RunRequest {
  fetches: string[] | { collection: string };
  feeds: [tensor: string, text: string][];
}

/** A tensor, fed with an array that is full of one value. */
export interface TrialFeed {
  name: string;
  dtype: string;
  shape: number[];
  value: number | boolean | string;
}

export interface TrialRun {
  fetch: string;
  feeds: TrialFeed[];
}

export interface Kernel {
  device: string;
  ops: string[];
}

export interface Requests {
  /** Settles once the part has nothing left to do. */
  run(part: Part): Promise<void>;
  /** Settles when the program has come to rest, with its session intact. A loop that never pauses does not. */
  stop(): Promise<void>;
  setFiles(files: Files): void;
  setMnist(files: Files): void;
  setControl(id: string, value: number): void;
  fetch(request: RunRequest): Promise<Output[]>;
  explain(request: RunRequest | { run: number }): Kernel[];
  /** Rejects for a data file that cannot be read. */
  describeFile(name: string, bytes: Uint8Array): FileDescription;
  /** A run that works on the program's graph, and changes nothing. */
  findRun(): Promise<TrialRun | undefined>;
  exportGraph(format: ExportFormat): Promise<Files>;
  /** What a Python program has written into its folder. */
  writtenFiles(): Files;
  /** Gives SVG, in a sandbox that is equipped for figures. */
  drawFigure(spec: string): Promise<string>;
}

export interface Call {
  id: number;
  method: keyof Requests;
  args: unknown[];
}

export type Report =
  | { type: 'outputs'; outputs: Output[]; dropped: number }
  | { type: 'snapshot'; snapshot: Snapshot }
  | { type: 'problems'; problems: Problem[] };

export type WorkerMessage =
  | Report
  | { type: 'reply'; id: number; value?: unknown; error?: string }
  | { type: 'failed'; error: string }
  | { type: 'image'; bytes: Uint8Array };
