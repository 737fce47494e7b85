// Python's thread asks the main thread for what only that can do, and waits for the answer or for Ctrl+C.
import { MessageChannel, receiveMessageOnPort, type MessagePort } from 'node:worker_threads';

type Functions = Record<string, (...args: never[]) => unknown>;
type Request = [id: number, name: string, args: never[]];
type Reply = [id: number, value: unknown, failure?: string];

export interface Link {
  port: MessagePort;
  words: Int32Array;
}

// The first word holds a pending signal. The second counts events, and is the one to wait on.
const SIGNAL = 0;
const EVENTS = 1;
const SIGINT = 2;

export class Server {
  readonly link: Link;

  constructor(functions: Functions) {
    const { port1, port2 } = new MessageChannel();
    this.link = { port: port2, words: new Int32Array(new SharedArrayBuffer(8)) };
    const serve = async ([id, name, args]: Request): Promise<void> => {
      try {
        port1.postMessage([id, await functions[name]?.(...args)] satisfies Reply);
      } catch (error) {
        port1.postMessage([id, null, (error as Error).message] satisfies Reply);
      }
      this.#wake();
    };
    port1.on('message', (request: Request) => void serve(request));
  }

  /** False if Python has yet to take the last one. */
  interrupt(): boolean {
    const pending = Atomics.exchange(this.link.words, SIGNAL, SIGINT);
    this.#wake();
    return pending === 0;
  }

  #wake(): void {
    Atomics.add(this.link.words, EVENTS, 1);
    Atomics.notify(this.link.words, EVENTS);
  }
}

export class Client<Tasks extends Functions> {
  readonly #replies = new Map<number, Reply>();
  #requests = 0;

  constructor(private readonly link: Link) {}

  /** Gives a function that waits for the result. One that `yields` gives undefined at Ctrl+C, and can be called again. */
  begin<Name extends keyof Tasks & string>(
    name: Name,
    ...args: Parameters<Tasks[Name]>
  ): (yields?: boolean) => Awaited<ReturnType<Tasks[Name]>> | undefined {
    const id = ++this.#requests;
    this.link.port.postMessage([id, name, args]);
    return (yields = false) => {
      this.#waitUntil(() => this.#hasReply(id) || (yields && this.#isInterrupted()));
      const [, value, failure] = this.#replies.get(id) ?? [];
      this.#replies.delete(id);
      if (failure !== undefined) throw new Error(failure);
      return value as Awaited<ReturnType<Tasks[Name]>> | undefined;
    };
  }

  /** Ctrl+C ends it early. */
  sleep(milliseconds: number): void {
    this.#waitUntil(() => this.#isInterrupted(), performance.now() + milliseconds);
  }

  /** Says whether Ctrl+C was pressed, which is then the caller's to pass on. */
  takeInterrupt(): boolean {
    return Atomics.exchange(this.link.words, SIGNAL, 0) !== 0;
  }

  /**
   * For Pyodide's `setInterruptBuffer`. Python reads the first item and then clears it, which on the word itself would
   * lose a signal that came between the two.
   */
  interruptBuffer(): Int32Array {
    const { words } = this.link;
    let seen = 0;
    const buffer = {
      get 0(): number {
        return (seen = Atomics.load(words, SIGNAL));
      },
      set 0(value: number) {
        if (seen !== 0) Atomics.store(words, SIGNAL, value);
      },
    };
    return buffer as unknown as Int32Array;
  }

  #isInterrupted(): boolean {
    return Atomics.load(this.link.words, SIGNAL) !== 0;
  }

  #hasReply(id: number): boolean {
    for (let received; (received = receiveMessageOnPort(this.link.port));) {
      const reply = received.message as Reply;
      this.#replies.set(reply[0], reply);
    }
    return this.#replies.has(id);
  }

  #waitUntil(isDone: () => boolean, deadline = Infinity): void {
    for (;;) {
      const events = Atomics.load(this.link.words, EVENTS);
      if (isDone() || Atomics.wait(this.link.words, EVENTS, events, deadline - performance.now()) === 'timed-out')
        return;
    }
  }
}
