/** Holds the one Session. The page owns the inputs, so this worker can be replaced at any time. */
import { expose } from "comlink";
import init, { Session, read_blobs, set_demangler, type Opened, type Summary } from "#core";

/** An input by the handle that this worker gave it, or whole. */
type Sent = number | { name: string; content: string | Blob };
export type Report = (done: number, total: number) => void;

const REPORT_EVERY_MS = 100;

const ready = init().then(() => new Session());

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

  /** `named` are the files from number `start` on, among `total`. */
  async open(
    named: [string, File][],
    isFolder: boolean,
    [start, total]: [number, number],
    report: Report,
  ): Promise<Opened[]> {
    const session = await ready;
    const [names, files] = [named.map(([name]) => name), named.map(([, file]) => file)];
    if (isFolder) return session.open_folder(names, await read_blobs(files));
    const progress = throttled(report);
    return (await read_blobs(files)).flatMap((bytes, index) => {
      progress(start + index, total);
      return session.open(names[index]!, bytes);
    });
  },

  async link(inputs: Sent[], linked: number, flags: string[], report: Report): Promise<[Summary, number[]]> {
    const session = await ready;
    const progress = throttled(report);
    const blobs = inputs.flatMap((sent) =>
      typeof sent === "object" && sent.content instanceof Blob ? sent.content : [],
    );
    const contents = (await read_blobs(blobs)).values();
    const handles = inputs.map((sent, index) => {
      if (typeof sent === "number") return sent;
      progress(index, inputs.length);
      const { name, content } = sent;
      return session.load(name, content instanceof Blob ? contents.next().value! : new TextEncoder().encode(content));
    });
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
