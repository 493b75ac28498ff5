/** A stranger's shader can freeze the screen, so one from a shared link runs only after a click. */
import { computed, signal } from "@preact/signals";
import { workspace } from "../../state/workspace";

const allowed = signal<string>();

export const mayRun = computed(() => !workspace.value?.shared || allowed.value === workspace.value.id);

export function allowRunning(): void {
  allowed.value = workspace.value?.id;
}
