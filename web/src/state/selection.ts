/** The one selection and the open view. Both stand in the browser's history, so Back returns. */
import { batch, computed, effect, signal } from "@preact/signals";
import type { Focus, Spot } from "#core";
import { whenAnswered } from "../engine/answers";
import type { Link } from "../engine/link";
import type { Notices } from "./notices";
import type { Work } from "./workspace";

export interface Chosen extends Spot {
  /** Made by the editor's cursor, which then need not follow. */
  byCursor?: boolean;
}

interface Visit {
  view: string;
  selection?: Chosen;
  /** Object numbers mean something only among the same inputs. */
  among: string;
}

export class Selection {
  /** `object` is an index into the summary's objects; without it, the linked module is meant. */
  readonly chosen = signal<Chosen>();
  /** All that is known of the selection, and the selection that it answers. */
  readonly focus = signal<Focus & { of: Chosen }>();
  readonly view = signal("layout");
  /** Which half a narrow screen shows. */
  readonly pane = signal<"inputs" | "result">("result");
  readonly #among = computed(() =>
    JSON.stringify([this.link.summary.value?.sources.map(({ key }) => key), this.work.flags.value]),
  );

  constructor(
    private readonly work: Work,
    private readonly link: Link,
    notices: Notices,
  ) {
    addEventListener("popstate", ({ state }) => state?.view && this.#revisit(state));
    for (const scope of [work.workspace, this.#among]) scope.subscribe(() => (this.chosen.value = undefined));
    effect(() => {
      const of = this.chosen.value;
      if (!of || !link.summary.value) return void (this.focus.value = undefined);
      const ask = () => link.ask((session) => session.focus(of));
      return whenAnswered(ask, (found) => this.#follow(of, found), notices.report);
    });
  }

  /** `passing` is for a moving cursor: a run of such selections takes one step in the history. */
  select(target: Chosen | undefined, passing = false): void {
    const isSameStep = passing && history.state?.passing;
    if (!isSameStep) history.replaceState(this.#visit(), "");
    this.chosen.value = target && { ...target };
    if (!isSameStep) history.pushState({ ...this.#visit(), passing }, "");
  }

  /** Selects, and brings the input into sight on a narrow screen too. */
  goToSource(target: Spot): void {
    this.select(target);
    this.pane.value = "inputs";
  }

  showView(id: string): void {
    this.pane.value = "result";
    if (id === this.view.value) return;
    history.replaceState(this.#visit(), "");
    this.view.value = id;
    history.pushState(this.#visit(), "");
  }

  showInput(object: number | undefined): void {
    const source = object === undefined ? undefined : this.link.summary.peek()?.sources[object];
    if (source) this.work.activeKey.value = source.key;
  }

  /** Where the selection stands in one input or, without `object`, in the linked module. */
  spotIn(object: number | undefined): Spot | undefined {
    const found = this.focus.value;
    if (object === undefined) return found?.output;
    if (found?.source?.object === object) return found.source;
    return found?.members.rows.find(({ spot }) => spot.object === object)?.spot;
  }

  #visit(): Visit {
    return { view: this.view.value, selection: this.chosen.value, among: this.#among.value };
  }

  #revisit({ view, selection, among }: Visit): void {
    batch(() => {
      this.view.value = view;
      this.chosen.value = among === this.#among.value && selection ? { ...selection, byCursor: false } : undefined;
    });
  }

  #follow(of: Chosen, found: Focus | undefined): void {
    const isNew = this.focus.peek()?.of !== of;
    batch(() => {
      this.focus.value = found && { ...found, of };
      if (isNew && !of.byCursor) this.showInput(of.object ?? found?.source?.object);
    });
  }
}
