/** Questions to the Session about the result that is on screen. */
import { useLayoutEffect, useState } from "preact/hooks";
import type { Session } from "#core";
import { notify } from "../state/notices";
import { Interrupted } from "./supervisor";
import { linker, summary } from "./link";

export { summary };

type Remote<T> = {
  [Name in keyof T]: T[Name] extends (...parameters: infer P) => infer R ? (...parameters: P) => Promise<R> : never;
};

export type RemoteSession = Remote<Session>;

/** Every method of the Rust `Session`, answered by the worker. */
export const session = new Proxy({} as RemoteSession, {
  get(_, method: keyof Session) {
    return (...parameters: unknown[]) =>
      linker.call((service) => Reflect.apply(service.session[method as "flags"], undefined, parameters));
  },
});

/** For `catch`: shows what went wrong, unless the worker was only replaced. */
export function report(error: unknown): undefined {
  if (!(error instanceof Interrupted)) notify({ topic: "query", text: String(error), tone: "error" });
}

/** Hands `use` the answer, unless the returned function was called first. */
export function whenAnswered<T>(question: Promise<T>, use: (answer: T) => void): () => void {
  let isWanted = true;
  question.then((answer) => isWanted && use(answer), report);
  return () => void (isWanted = false);
}

/** Asks again after each link and when `keys` change. The last answer stays until the next arrives. */
export function useQuery<T>(ask: (session: RemoteSession) => Promise<T>, keys: unknown[] = []): T | undefined {
  const [answer, setAnswer] = useState<T>();
  const revision = summary.value?.revision;
  useLayoutEffect(() => (revision ? whenAnswered(ask(session), setAnswer) : undefined), [revision, ...keys]);
  return answer;
}
