/** The one selection and the open view. Both stand in the browser's history, so Back returns. */
import { batch, computed, effect, signal } from "@preact/signals";
import type { Focus, Spot } from "#core";
import { session, summary, whenAnswered } from "../engine/client";
import { activeKey, flags, workspace } from "./workspace";

export interface Selection extends Spot {
  /** Made by the editor's cursor, which then need not follow. */
  byCursor?: boolean;
}

interface Visit {
  view: string;
  selection?: Selection;
  /** Object numbers mean something only among the same inputs. */
  among: string;
}

/** `object` is an index into `summary.objects`; without it, the linked module is meant. */
export const selection = signal<Selection>();
/** All that is known of the selection, and the selection that it answers. */
export const focus = signal<Focus & { of: Selection }>();
export const view = signal("layout");
/** Which half a narrow screen shows. */
export const pane = signal<"inputs" | "result">("result");

const among = computed(() => JSON.stringify([summary.value?.sources.map(({ key }) => key), flags.value]));

function visit(): Visit {
  return { view: view.value, selection: selection.value, among: among.value };
}

/** `passing` is for a moving cursor: a run of such selections takes one step in the history. */
export function select(target: Selection | undefined, passing = false): void {
  const isSameStep = passing && history.state?.passing;
  if (!isSameStep) history.replaceState(visit(), "");
  selection.value = target && { ...target };
  if (!isSameStep) history.pushState({ ...visit(), passing }, "");
}

/** Selects, and brings the input into sight on a narrow screen too. */
export function goToSource(target: Spot): void {
  select(target);
  pane.value = "inputs";
}

export function showView(id: string): void {
  pane.value = "result";
  if (id === view.value) return;
  history.replaceState(visit(), "");
  view.value = id;
  history.pushState(visit(), "");
}

/** Where the selection stands in one input or, without `object`, in the linked module. */
export function spotIn(object: number | undefined): Spot | undefined {
  const found = focus.value;
  if (object === undefined) return found?.output;
  return found?.source?.object === object
    ? found.source
    : found?.members.rows.find(({ spot }) => spot.object === object)?.spot;
}

export function showInput(object: number | undefined): void {
  const source = object === undefined ? undefined : summary.peek()?.sources[object];
  if (source) activeKey.value = source.key;
}

addEventListener("popstate", ({ state }: PopStateEvent) => {
  const earlier: Visit | null = state;
  if (!earlier?.view) return;
  batch(() => {
    view.value = earlier.view;
    selection.value =
      earlier.among === among.value && earlier.selection ? { ...earlier.selection, byCursor: false } : undefined;
  });
});

for (const scope of [workspace, among]) scope.subscribe(() => (selection.value = undefined));

effect(() => {
  const of = selection.value;
  if (!of || !summary.value) return void (focus.value = undefined);
  return whenAnswered(session.focus(of), (found) => {
    const isNew = focus.peek()?.of !== of;
    batch(() => {
      focus.value = found && { ...found, of };
      if (isNew && !of.byCursor) showInput(of.object ?? found?.source?.object);
    });
  });
});
