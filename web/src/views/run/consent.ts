/** A stranger's shader can freeze the screen, so one from a shared link runs only after a click. */
import { computed, effect, signal } from "@preact/signals";
import { lastLinked } from "../../judge/verdicts";
import { inputs, workspace, type Input, type Workspace } from "../../state/workspace";

/** Results lag behind the workspace, so each input remembers the link that it came with. */
const cameWith = new WeakMap<Input, Workspace>();
const allowed = signal<Workspace>();

effect(() => {
  const space = workspace.value;
  if (space?.shared) inputs.value.forEach((input) => cameWith.set(input, space));
});

export const mayRun = computed(() => {
  const spaces = [workspace.value, ...(lastLinked.value?.subject.inputs ?? []).map((input) => cameWith.get(input))];
  return spaces.every((space) => !space?.shared || space === allowed.value);
});

export function allowRunning(): void {
  allowed.value = workspace.value;
}
