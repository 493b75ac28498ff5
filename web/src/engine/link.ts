/** Keeps the worker's link in step with the workspace. */
import { computed, effect, signal } from "@preact/signals";
import { proxy, type Remote } from "comlink";
import type { Opened, Session, Summary } from "#core";
import type { Notices } from "../state/notices";
import { takesPart, type Input, type Work, type Workspace } from "../state/workspace";
import { inBatches } from "./batches";
import { Interrupted, Supervisor, type Report } from "./supervisor";
import type { Named, Service } from "./worker";

export interface Result extends Summary {
  /** Grows with every link, also across workers. */
  revision: number;
  /** The input that each object came from, as it was linked. */
  sources: Input[];
  /** Keys start again in each workspace, so they mean something only in this one. */
  workspace: Workspace | undefined;
  /** Resolves when the views have their answers about it. */
  answered: Promise<void>;
}

export type Query<T> = (session: Remote<Session>) => Promise<T>;

const MAX_RESTARTS = 2;
/** Errors after which the WebAssembly instance cannot be trusted: a trap, or no memory or stack left. */
const FATAL = ["RuntimeError", "RangeError", "InternalError"];

export class Link {
  readonly worker = new Supervisor<Service>(
    () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name: "linker" }),
    { isFatal: ({ name }) => FATAL.includes(name), onCrash: (reason) => this.#restart(reason) },
  );
  /** The result that is on screen. */
  readonly summary = signal<Result>();
  /** The result on screen, unless it is still that of another workspace. */
  readonly ownSummary = computed(() =>
    this.summary.value?.workspace === this.work.workspace.value ? this.summary.value : undefined,
  );
  /** The first object of the open input, or else the first of all. */
  readonly activeObject = computed(() => this.objectsOf(this.work.activeInput.value?.key)[0] ?? 0);
  /** Its `progress` runs from 0 to 1, where it is known. */
  readonly activity = signal<{ label: string; progress?: number }>();
  /** Why results have stopped following the inputs, until the next change or `resume`. */
  readonly halted = signal<string>();
  readonly state = computed<"busy" | "ok" | "failed">(() => {
    if (this.#opening.value > 0) return "busy";
    if (this.halted.value) return "failed";
    if (this.#drawn.value !== this.#wanted.value) return "busy";
    return this.summary.value?.ok ? "ok" : "failed";
  });

  readonly #objectsByKey = computed(() => {
    const sources = this.ownSummary.value?.sources ?? [];
    return Map.groupBy(sources.keys(), (object) => sources[object]?.key);
  });
  readonly #attempt = signal(0);
  readonly #wanted = computed(() => {
    const { workspace, inputs, flags } = this.work;
    return { workspace: workspace.value, inputs: inputs.value, flags: flags.value, attempt: this.#attempt.value };
  });
  readonly #drawn = signal<unknown>();
  readonly #opening = signal(0);
  #isQueued = false;
  #restarts = 0;

  constructor(
    private readonly work: Work,
    private readonly notices: Notices,
  ) {
    this.worker.start();
    for (const source of [work.inputs, work.flags]) source.subscribe(() => (this.#restarts = 0));
    effect(() => this.#wanted.value.workspace && this.#linkSoon());
  }

  ask<T>(query: Query<T>): Promise<T> {
    return this.worker.call(({ session }) => query(session));
  }

  /** The objects that an input gave, in the result on screen. */
  objectsOf(key: number | undefined): number[] {
    return this.#objectsByKey.value.get(key) ?? [];
  }

  /** Reads files in the worker, which keeps them for the link that follows. `adopt` makes an input of each part. */
  openFiles(files: Promise<Named[]>, adopt: (parts: Opened[], names: string[]) => Input[], isFolder = false): void {
    const { worker } = this;
    const read = async (report: Report): Promise<void> => {
      const named = await files;
      await inBatches(named, (some, start) => worker.call((service) => service.receive(some, start)));
      const total = await worker.call((service) => service.open(isFolder, report));
      const parts: Opened[] = [];
      while (parts.length < total) parts.push(...(await worker.call((service) => service.collect())));
      const names = named.map(([name]) => name);
      adopt(parts, names).forEach((input, index) => worker.held.set(input, parts[index]!.handle));
    };
    this.whileOpening(this.#enqueue("Reading", read)).catch((error: Error) => {
      const reason = error instanceof Interrupted ? "reading was stopped" : error.message;
      this.notices.notify({ text: `The files were not added: ${reason}`, tone: "error" });
    });
  }

  /** The page counts as busy until `job` ends. */
  whileOpening<T>(job: Promise<T>): Promise<T> {
    this.#opening.value++;
    return job.finally(() => this.#opening.value--);
  }

  resume(): void {
    this.#attempt.value++;
  }

  cancel(): void {
    this.worker.stop();
    if (this.#opening.peek() > 0) this.resume();
    else this.halted.value = "The link was cancelled.";
  }

  /** Runs long jobs one at a time, with their progress on show. */
  #enqueue(label: string, job: (report: Report) => Promise<void>): Promise<void> {
    const report = proxy<Report>((done, total) => {
      if (this.activity.peek()?.label === label) this.activity.value = { label, progress: done / total };
    });
    return this.worker.enqueue(() => {
      this.activity.value = { label };
      return job(report).finally(() => (this.activity.value = undefined));
    });
  }

  #linkSoon(): void {
    this.halted.value = undefined;
    if (this.#isQueued) return;
    this.#isQueued = true;
    this.#enqueue("Linking", (report) => this.#link(report)).catch((error: Error) => {
      if (error instanceof Interrupted) return;
      this.worker.stop();
      this.halted.value = `The link could not run: ${error.message}.`;
    });
  }

  async #link(report: Report): Promise<void> {
    this.#isQueued = false;
    if (this.halted.peek()) return;
    const [request, before] = [this.#wanted.peek(), this.summary.peek()];
    const { workspace, inputs, flags } = request;
    const enabled = inputs.filter(takesPart);
    const ordered = [...enabled, ...inputs.filter((input) => !takesPart(input))];
    if (workspace !== before?.workspace) await this.ask((session) => session.forget_last_good());
    const order = { revision: (before?.revision ?? 0) + 1, linked: enabled.length, flags };
    const answer = await this.worker.callWith(ordered, (service, sent) => service.link(sent, order, report), {
      report,
    });
    const sources = answer.objects.map((object) => ordered[object.input]!);
    const answered = this.worker.idle().then(() => {
      if (request === this.#wanted.peek()) this.#drawn.value = request;
    });
    this.summary.value = { ...answer, revision: order.revision, sources, workspace, answered };
  }

  #restart(reason: string): void {
    if (this.#restarts++ >= MAX_RESTARTS) {
      this.halted.value = `The linker keeps stopping on these inputs (${reason}).`;
      return;
    }
    const text = "The linker stopped unexpectedly and was restarted. Your inputs are intact.";
    this.notices.notify({ topic: "restart", text });
    this.resume();
  }
}
