/** Keeps the worker's link in step with the workspace. */
import { computed, effect, signal } from "@preact/signals";
import { proxy } from "comlink";
import type { Opened, Summary } from "#core";
import { notify } from "../state/notices";
import { flags, inputs, takesPart, workspace, type Input, type Workspace } from "../state/workspace";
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
}

export interface Activity {
  label: string;
  /** From 0 to 1, where it is known. */
  progress?: number;
}

const MAX_RESTARTS = 2;
/** Errors after which the WebAssembly instance cannot be trusted: a trap, or no memory or stack left. */
const FATAL = ["RuntimeError", "RangeError", "InternalError"];

/** The result that is on screen. */
export const summary = signal<Result>();
/** The result on screen, unless it is still that of another workspace. */
export const ownSummary = computed(() => (summary.value?.workspace === workspace.value ? summary.value : undefined));
export const activity = signal<Activity>();
/** Why results have stopped following the inputs, until the next change or `resume`. */
export const halted = signal<string>();

const attempt = signal(0);
const wanted = computed(() => ({
  workspace: workspace.value,
  inputs: inputs.value,
  flags: flags.value,
  attempt: attempt.value,
}));
const drawn = signal<unknown>();
const opening = signal(0);

export const linkState = computed<"busy" | "ok" | "failed">(() => {
  if (opening.value > 0) return "busy";
  if (halted.value) return "failed";
  if (drawn.value !== wanted.value) return "busy";
  return summary.value?.ok ? "ok" : "failed";
});

export const linker = new Supervisor<Service>(
  () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name: "linker" }),
  { isFatal: ({ name }) => FATAL.includes(name), onCrash: crashed },
);
/** Resolves when the views have their answers about the result on screen. */
export let answered = Promise.resolve();
let isLinkQueued = false;
let restarts = 0;

/** Runs long jobs one at a time, with their progress on show. */
function enqueue(label: string, job: (report: Report) => Promise<void>): Promise<void> {
  const report = proxy<Report>((done, total) => {
    if (activity.peek()?.label === label) activity.value = { label, progress: done / total };
  });
  return linker.enqueue(() => {
    activity.value = { label };
    return job(report).finally(() => (activity.value = undefined));
  });
}

async function link(report: Report): Promise<void> {
  isLinkQueued = false;
  if (halted.peek()) return;
  const request = wanted.peek();
  const enabled = request.inputs.filter(takesPart);
  const ordered = [...enabled, ...request.inputs.filter((input) => !takesPart(input))];
  if (request.workspace !== summary.peek()?.workspace) await linker.call(({ session }) => session.forget_last_good());
  const order = { revision: (summary.peek()?.revision ?? 0) + 1, linked: enabled.length, flags: request.flags };
  const answer = await linker.callWith(ordered, (service, sent) => service.link(sent, order, report), { report });
  const sources = answer.objects.map((object) => ordered[object.input]!);
  answered = linker.idle().then(() => void (request === wanted.peek() && (drawn.value = request)));
  summary.value = { ...answer, sources, workspace: request.workspace, revision: order.revision };
}

export function startLinking(): void {
  linker.start();
  effect(() => {
    if (inputs.value && flags.value) restarts = 0;
  });
  effect(() => {
    if (!wanted.value.workspace) return;
    halted.value = undefined;
    if (isLinkQueued) return;
    isLinkQueued = true;
    enqueue("Linking", link).catch((error: Error) => {
      if (error instanceof Interrupted) return;
      linker.stop();
      halted.value = `The link could not run: ${error.message}.`;
    });
  });
}

/** Reads files in the worker, which keeps them for the link that follows. `adopt` makes an input of each part. */
export async function openFiles(
  files: Promise<Named[]>,
  adopt: (parts: Opened[], names: string[]) => Input[],
  isFolder = false,
): Promise<void> {
  opening.value++;
  try {
    await enqueue("Reading", async (report) => {
      const named = await files;
      await inBatches(named, (some, start) => linker.call((service) => service.receive(some, start)));
      const total = await linker.call((service) => service.open(isFolder, report));
      const parts: Opened[] = [];
      while (parts.length < total) parts.push(...(await linker.call((service) => service.collect())));
      const names = named.map(([name]) => name);
      adopt(parts, names).forEach((input, index) => linker.held.set(input, parts[index]!.handle));
    });
  } catch (error) {
    const reason = error instanceof Interrupted ? "reading was stopped" : (error as Error).message;
    notify({ text: `The files were not added: ${reason}`, tone: "error" });
  } finally {
    opening.value--;
  }
}

/** The page counts as busy until `job` ends. */
export function whileOpening<T>(job: Promise<T>): Promise<T> {
  opening.value++;
  return job.finally(() => opening.value--);
}

export function resume(): void {
  attempt.value++;
}

export function cancel(): void {
  linker.stop();
  if (opening.peek() > 0) resume();
  else halted.value = "The link was cancelled.";
}

function crashed(reason: string): void {
  if (restarts++ >= MAX_RESTARTS) {
    halted.value = `The linker keeps stopping on these inputs (${reason}).`;
    return;
  }
  notify({ topic: "restart", text: "The linker stopped unexpectedly and was restarted. Your inputs are intact." });
  resume();
}
