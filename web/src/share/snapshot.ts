/** The page's state as a link holds it. The spelling of the view and the selection is frozen with the link format. */
import type { Spot } from "#core";
import { viewOf } from "../registry";
import { when, type Store } from "../state/store";
import type { Snapshot } from "./project";

export function takeSnapshot({ work: { inputs, flags }, selection: { view, chosen } }: Store): Snapshot {
  return { inputs: inputs.value, flags: flags.value, view: view.value, selection: spell(chosen.value ?? {}) };
}

/** Opens beside the visitor's drafts, never over one. */
export function showSnapshot(store: Store, title: string, snapshot: Snapshot, shared?: boolean): void {
  const { work, link, selection } = store;
  work.openScratch(title, snapshot, shared);
  selection.view.value = viewOf(snapshot.view).id;
  const opened = work.workspace.value;
  // A link clears the selection, so it is made after the first one.
  when(
    () => link.state.value !== "busy",
    () => work.workspace.value === opened && (selection.chosen.value = parse(snapshot.selection)),
  );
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
