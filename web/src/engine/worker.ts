/** Holds the one Session. The page owns the inputs, so this worker can be replaced at any time. */
import { proxy, transfer } from "comlink";
import init, { Session, read_blobs, set_demangler, type Opened, type Summary } from "#core";
import { BLOBS_PER_MESSAGE } from "./batches";
import { serve, type Holder, type Sent } from "./serve";
import type { Report } from "./supervisor";

export type Named = [name: string, file: File];

interface Order {
  revision: number;
  /** How many of the inputs take part. */
  linked: number;
  flags: string[];
}

const REPORT_EVERY_MS = 100;

function throttled(report: Report): Report {
  let last = performance.now();
  return (done, total) => {
    if (performance.now() - last < REPORT_EVERY_MS) return;
    last = performance.now();
    report(done, total);
  };
}

/** The demangler is too large for the first module, and few links need it. Without it, names stay mangled. */
async function fetchDemangler(): Promise<void> {
  const demangler = await import("#demangle");
  await demangler.default();
  set_demangler(demangler.demangle);
}

export class Service implements Holder {
  readonly session = proxy(new Session());
  /** Blobs cross a few at a time, so those on their way in and out wait here. */
  readonly #received: Named[] = [];
  #opened: Opened[] = [];
  #demangling?: Promise<void>;
  #revision = 0;

  /** Sets files aside for `open`. The first of them has `start` 0. */
  receive(some: Named[], start: number): [] {
    this.#received.splice(start, Infinity, ...some);
    return [];
  }

  /** Reads what `receive` was given. Returns how many parts `collect` has to give. */
  async open(isFolder: boolean, report: Report): Promise<number> {
    const [named, progress] = [this.#received.splice(0), throttled(report)];
    const names = named.map(([name]) => name);
    const contents = await read_blobs(named.map(([, file]) => file));
    const openOne = (bytes: Uint8Array, index: number): Opened[] => {
      progress(index, names.length);
      return this.session.open(names[index]!, bytes);
    };
    this.#opened = isFolder ? this.session.open_folder(names, contents) : contents.flatMap(openOne);
    return this.#opened.length;
  }

  collect(): Opened[] {
    return this.#opened.splice(0, BLOBS_PER_MESSAGE);
  }

  async load(inputs: Sent[], report: Report = () => {}): Promise<number[]> {
    const progress = throttled(report);
    const blobs = inputs.flatMap((sent) =>
      typeof sent === "object" && sent.content instanceof Blob ? sent.content : [],
    );
    const contents = (await read_blobs(blobs)).values();
    return inputs.map((sent, index) => {
      if (typeof sent === "number") return sent;
      progress(index, inputs.length);
      const bytes = sent.content instanceof Blob ? contents.next().value! : new TextEncoder().encode(sent.content);
      return this.session.load(sent.name, bytes);
    });
  }

  async link(inputs: Sent[], { revision, linked, flags }: Order, report: Report): Promise<[Summary, number[]]> {
    const handles = await this.load(inputs, report);
    if (this.session.has_cpp_symbols()) await (this.#demangling ??= fetchDemangler().catch(() => {}));
    this.#revision = revision;
    return [this.session.link(Uint32Array.from(handles), linked, flags), handles];
  }

  /** The link with this number, for the checker. Never another in its place. */
  handover(revision: number): Uint8Array<ArrayBuffer> {
    if (revision !== this.#revision) throw new Error("the linker no longer has this link");
    const bytes = this.session.handover();
    return transfer(bytes, [bytes.buffer]);
  }
}

void serve(init(), Service);
