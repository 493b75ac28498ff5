/** Holds the one Session. The page owns the inputs, so this worker can be replaced at any time. */
import { expose } from "comlink";
import init, { Session, read_blobs, set_demangler, type Opened, type Summary } from "#core";
import { BLOBS_PER_MESSAGE } from "./batches";

/** An input by the handle that this worker gave it, or whole. */
type Sent = number | { name: string; content: string | Blob };
export type Named = [name: string, file: File];
export type Report = (done: number, total: number) => void;

const REPORT_EVERY_MS = 100;

const ready = init().then(() => new Session());

/** Blobs cross a few at a time, so those on their way in and out wait here. */
const received: Named[] = [];
let opened: Opened[] = [];

function throttled(report: Report): Report {
  let last = performance.now();
  return (done, total) => {
    if (performance.now() - last < REPORT_EVERY_MS) return;
    last = performance.now();
    report(done, total);
  };
}

let demangling: Promise<void> | undefined;

/** The demangler is too large for the first module, so it comes from the second. Without it, names stay mangled. */
async function fetchDemangler(): Promise<void> {
  const second = await import("#check");
  await second.default();
  set_demangler(second.demangle);
}

const service = {
  /** Takes a lock that lasts as long as this worker. */
  hold: (name: string): Promise<void> =>
    new Promise((held) => navigator.locks.request(name, () => new Promise(() => held()))),

  /** Sets files aside for `open`. The first of them has `start` 0. */
  receive(some: Named[], start: number): [] {
    received.splice(start, Infinity, ...some);
    return [];
  },

  /** Reads what `receive` was given. Returns how many parts `collect` has to give. */
  async open(isFolder: boolean, report: Report): Promise<number> {
    const [session, named, progress] = [await ready, received.splice(0), throttled(report)];
    const names = named.map(([name]) => name);
    const contents = await read_blobs(named.map(([, file]) => file));
    const openOne = (bytes: Uint8Array, index: number): Opened[] => {
      progress(index, names.length);
      return session.open(names[index]!, bytes);
    };
    opened = isFolder ? session.open_folder(names, contents) : contents.flatMap(openOne);
    return opened.length;
  },

  collect: (): Opened[] => opened.splice(0, BLOBS_PER_MESSAGE),

  /** Gives a handle for each. */
  async load(inputs: Sent[], report: Report = () => {}): Promise<number[]> {
    const [session, progress] = [await ready, throttled(report)];
    const blobs = inputs.flatMap((sent) =>
      typeof sent === "object" && sent.content instanceof Blob ? sent.content : [],
    );
    const contents = (await read_blobs(blobs)).values();
    return inputs.map((sent, index) => {
      if (typeof sent === "number") return sent;
      progress(index, inputs.length);
      const { name, content } = sent;
      return session.load(name, content instanceof Blob ? contents.next().value! : new TextEncoder().encode(content));
    });
  },

  async link(inputs: Sent[], linked: number, flags: string[], report: Report): Promise<[Summary, number[]]> {
    const [session, handles] = [await ready, await service.load(inputs, report)];
    if (session.has_cpp_symbols()) await (demangling ??= fetchDemangler().catch(() => {}));
    return [session.link(Uint32Array.from(handles), linked, flags), handles];
  },

  async ask(method: keyof Session, parameters: unknown[]): Promise<unknown> {
    const session = await ready;
    return Reflect.apply(session[method], session, parameters);
  },
};

export type Service = typeof service;

expose(service);
