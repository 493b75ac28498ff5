import { useEffect, useState } from "preact/hooks";
import { whenAnswered } from "../engine/client";

/** What `fetch` gives for the current `key`; nothing until it has arrived. */
export function useFetched<T>(fetch: () => Promise<T>, key: unknown): T | undefined {
  const [fetched, setFetched] = useState<{ key: unknown; value: T }>();
  useEffect(() => whenAnswered(fetch(), (value) => setFetched({ key, value })), [key]);
  return fetched && fetched.key === key ? fetched.value : undefined;
}
