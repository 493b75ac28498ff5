/** All the state of one playground. Modules hold none: components get the store from a context. */
import { effect, signal, untracked } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { Link } from "../engine/link";
import { Autosave } from "./autosave";
import { Drafts } from "./drafts";
import { Notices } from "./notices";
import { Preferences } from "./preferences";
import { Selection } from "./selection";
import { Work } from "./workspace";

const TIME_TO_PAINT_MS = 50;

/** Makes state that is declared beside the code that uses it, and so fetched with that code. */
export type Part<T> = (store: Store) => T;

export class Store {
  readonly notices = new Notices();
  readonly preferences = new Preferences();
  readonly work = new Work();
  readonly link = new Link(this.work, this.notices);
  readonly selection = new Selection(this.work, this.link, this.notices);
  readonly drafts = new Drafts();
  readonly autosave = new Autosave(this.work, this.drafts, this.notices);
  /** True once the first result is on screen. What is not needed for that is fetched afterwards. */
  readonly hasSettled = signal(false);
  readonly #parts = new Map<Part<unknown>, unknown>();

  constructor() {
    const settle = (): void => void setTimeout(() => (this.hasSettled.value = true), TIME_TO_PAINT_MS);
    when(() => this.link.state.value !== "busy", settle);
  }

  /** Each part is made once, when it is first asked for. */
  part<T>(make: Part<T>): T {
    if (!this.#parts.has(make)) untracked(() => this.#parts.set(make, make(this)));
    return this.#parts.get(make) as T;
  }
}

/** Acts once, as soon as the signals that `isDue` reads make it true. */
export function when(isDue: () => boolean, act: () => void): void {
  effect(function () {
    if (!isDue()) return;
    this.dispose();
    untracked(act);
  });
}

export const StoreContext = createContext<Store | undefined>(undefined);

export function useStore(): Store {
  return useContext(StoreContext)!;
}

export function usePart<T>(make: Part<T>): T {
  return useStore().part(make);
}
