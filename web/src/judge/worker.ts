/** Holds the Checker. naga may crash or hang in here, so the page can replace this worker at any time. */
import { expose } from "comlink";
import init, { Checker, type Checks, type Goal, type Language } from "#check";
import type { NewInput } from "../state/workspace";

const ready = init().then(() => new Checker());

async function bytesOf(content: string | Blob): Promise<Uint8Array> {
  return new Uint8Array(await new Response(content).arrayBuffer());
}

const service = {
  /** Also tells when the module is loaded, which no time limit should count. */
  nagaSeconds: (): Promise<number> => ready.then(() => Checker.naga_seconds()),

  /** Gives a handle for each. */
  async load(inputs: NewInput[]): Promise<number[]> {
    const checker = await ready;
    return Promise.all(inputs.map(async ({ name, content }) => checker.load(name, await bytesOf(content))));
  },

  check: async (handles: number[], flags: string[], hasScalarLayout: boolean): Promise<Checks> =>
    (await ready).check(Uint32Array.from(handles), flags, hasScalarLayout),
  entryView: async (entryPoint: number, limit: number) => (await ready).entry_view(entryPoint, limit),
  judge: async (start: number, count: number) => (await ready).judge(start, count),
  translate: async (entryPoint: number, language: Language) => (await ready).translate(entryPoint, language),
  assess: async (goals: Goal[]) => (await ready).assess(goals),
  runPlan: async (entryPoint: number) => (await ready).run_plan(entryPoint),
};

export type Service = typeof service;

expose(service);
