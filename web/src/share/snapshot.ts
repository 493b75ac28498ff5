/** The page's state as a link holds it. The spelling of the view and the selection is frozen with the link format. */
import { effect } from "@preact/signals";
import type { Spot } from "#core";
import { linkState } from "../engine/link";
import { VIEWS } from "../registry";
import { selection, view } from "../state/selection";
import { flags, inputs, openScratch, workspace } from "../state/workspace";
import type { Snapshot } from "./project";

export function takeSnapshot(): Snapshot {
  return { inputs: inputs.value, flags: flags.value, view: view.value, selection: spell(selection.value ?? {}) };
}

/** Opens beside the visitor's drafts, never over one. */
export function showSnapshot(title: string, snapshot: Snapshot, shared?: boolean): void {
  openScratch(title, snapshot, shared);
  view.value = (VIEWS.find(({ id }) => id === snapshot.view) ?? VIEWS[0]).id;
  const [opened, spot] = [workspace.value, parse(snapshot.selection)];
  // A link clears the selection, so it is made after the first one.
  effect(function () {
    if (linkState.value === "busy") return;
    this.dispose();
    if (workspace.peek() === opened) selection.value = spot;
  });
}

/** Such as `object=1&id=12`. */
function spell({ object, id, offset, span }: Spot): string {
  const fields = Object.entries({ object, id, offset, ...span?.start });
  return fields.flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`)).join("&");
}

function parse(text: string): Spot | undefined {
  const fields = new URLSearchParams(text);
  const [object, id, offset, line, column = 1] = ["object", "id", "offset", "line", "column"].map((name) =>
    /^\d{1,9}$/.test(fields.get(name) ?? "") ? Number(fields.get(name)) : undefined,
  );
  const span = line === undefined ? undefined : { start: { line, column }, end: { line, column } };
  return (id ?? offset ?? line) === undefined ? undefined : { object, id, offset, span };
}
