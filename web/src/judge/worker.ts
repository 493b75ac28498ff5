/** Holds the Checker. naga may crash or hang in here, so the page can replace this worker at any time. */
import { expose } from "comlink";
import init, { Checker, type Checks, type Goal, type Language } from "#check";
import type { Sent } from "../engine/worker";

const ready = init().then(() => new Checker());

async function bytesOf(content: string | Blob): Promise<Uint8Array> {
  return new Uint8Array(await new Response(content).arrayBuffer());
}

const service = {
  /** Also tells when the module is loaded, which no time limit should count. */
  nagaSeconds: (): Promise<number> => ready.then(() => Checker.naga_seconds()),

  async check(inputs: Sent[], flags: string[]): Promise<[Checks, number[]]> {
    const checker = await ready;
    const handles = await Promise.all(
      inputs.map(async (sent) =>
        typeof sent === "number" ? sent : checker.load(sent.name, await bytesOf(sent.content)),
      ),
    );
    return [checker.check(Uint32Array.from(handles), flags), handles];
  },

  entryView: async (entryPoint: number, limit: number) => (await ready).entry_view(entryPoint, limit),
  judge: async (start: number, count: number) => (await ready).judge(start, count),
  translate: async (entryPoint: number, language: Language) => (await ready).translate(entryPoint, language),
  assess: async (goals: Goal[]) => (await ready).assess(goals),
  runPlan: async (entryPoint: number) => (await ready).run_plan(entryPoint),
};

export type Service = typeof service;

expose(service);
