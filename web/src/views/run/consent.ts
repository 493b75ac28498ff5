import { signal } from "@preact/signals";
import { useJudge } from "../../judge/verdicts";
import { usePart, useStore } from "../../state/store";
import type { Workspace } from "../../state/workspace";

const allowedPart = () => signal<Workspace>();

/** A stranger's shader can freeze the screen, so one from a shared link runs only after a click. */
export function useConsent(): [mayRun: boolean, allow: () => void] {
  const allowed = usePart(allowedPart);
  const open = useStore().work.workspace.value;
  // Results lag behind the workspace, so the one that the last result came from counts too.
  const linked = useJudge().lastLinked.value?.subject.result.workspace;
  return [[open, linked].every((space) => !space?.shared || space === allowed.value), () => (allowed.value = open)];
}
