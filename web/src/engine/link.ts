/** Keeps the worker's link in step with the workspace. */
import { computed, effect, signal } from "@preact/signals";
import type { Opened, Summary } from "#core";
import { notify } from "../state/notices";
import { flags, inputs, takesPart, workspace, type Input, type Workspace } from "../state/workspace";
import { BLOBS_PER_MESSAGE, inBatches } from "./batches";
import { Connection, Interrupted } from "./connection";
import type { Named } from "./worker";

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

let connection = new Connection(crashed);
let queue: Promise<unknown> = Promise.resolve();
let isLinkQueued = false;
let restarts = 0;

export function currentConnection(): Connection {
  return connection;
}

/** Runs long jobs one at a time, with their progress on show. */
function enqueue<T>(label: string, job: (connection: Connection) => Promise<T>): Promise<T> {
  const done = queue.then(() => {
    if (connection.closed) connection = new Connection(crashed);
    activity.value = { label };
    connection.onProgress = (finished, total) => {
      if (activity.peek()?.label === label) activity.value = { label, progress: finished / total };
    };
    return job(connection).finally(() => (activity.value = undefined));
  });
  queue = done.catch(() => {});
  return done;
}

/** Leaves one batch of what the worker lacks to go with the link, so that a key press takes one round trip. */
async function loadAhead(line: Connection, all: Input[]): Promise<void> {
  const early = all.filter((input) => !line.held.has(input)).slice(0, -BLOBS_PER_MESSAGE);
  const handles = await inBatches(early, (some, start) => {
    line.onProgress(start, early.length);
    return line.call((service) => service.load(some));
  });
  early.forEach((input, index) => line.held.set(input, handles[index]!));
}

async function link(line: Connection): Promise<void> {
  isLinkQueued = false;
  if (halted.peek()) return;
  const request = wanted.peek();
  const enabled = request.inputs.filter(takesPart);
  const ordered = [...enabled, ...request.inputs.filter((input) => !takesPart(input))];
  if (request.workspace !== summary.peek()?.workspace)
    await line.call((service) => service.ask("forget_last_good", []));
  await loadAhead(line, ordered);
  const sent = ordered.map((input) => line.held.get(input) ?? input);
  const [answer, handles] = await line.call((service) =>
    service.link(sent, enabled.length, request.flags, line.report),
  );
  line.held = new WeakMap(ordered.map((input, index) => [input, handles[index]!]));
  const sources = answer.objects.map((object) => ordered[object.input]!);
  summary.value = { ...answer, sources, workspace: request.workspace, revision: (summary.peek()?.revision ?? 0) + 1 };
  void line.idle().then(() => request === wanted.peek() && (drawn.value = request));
}

export function startLinking(): void {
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
      connection.close();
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
    await enqueue("Reading", async (line) => {
      const named = await files;
      await inBatches(named, (some, start) => line.call((service) => service.receive(some, start)));
      const total = await line.call((service) => service.open(isFolder, line.report));
      const parts: Opened[] = [];
      while (parts.length < total) parts.push(...(await line.call((service) => service.collect())));
      const names = named.map(([name]) => name);
      adopt(parts, names).forEach((input, index) => line.held.set(input, parts[index]!.handle));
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
  connection.close();
  if (opening.peek() > 0) resume();
  else halted.value = "The link was cancelled.";
}

function crashed(reason: string): void {
  connection.close();
  if (restarts++ >= MAX_RESTARTS) {
    halted.value = `The linker keeps stopping on these inputs (${reason}).`;
    return;
  }
  notify({ topic: "restart", text: "The linker stopped unexpectedly and was restarted. Your inputs are intact." });
  resume();
}
