import { useLayoutEffect, useState } from "preact/hooks";
import { whenAnswered, type Asking } from "../engine/answers";
import type { Query } from "../engine/link";
import { useStore } from "../state/store";

/** Asks again when `keys` change. The last answer stays until the next arrives, and an error becomes a notice. */
export function useAnswer<T>(ask: Asking<T>, keys: unknown[]): T | undefined {
  const { notices } = useStore();
  const [answer, setAnswer] = useState<T>();
  useLayoutEffect(() => whenAnswered(ask, setAnswer, notices.report), keys);
  return answer;
}

/** Asks the Session about the result on screen, and again after each link. */
export function useQuery<T>(query: Query<T>, keys: unknown[] = []): T | undefined {
  const { link } = useStore();
  const revision = link.summary.value?.revision;
  return useAnswer(() => (revision ? link.ask(query) : undefined), [revision, ...keys]);
}
