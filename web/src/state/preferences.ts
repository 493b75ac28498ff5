import { signal, type Signal } from "@preact/signals";
import type { Language } from "#check";
import type { Style } from "#core";

export class Preferences {
  readonly theme = preference<"light" | "dark" | "system">("theme", "system");
  /** Where the lines between panes stand, in percent. */
  readonly split = preference("split", 40);
  readonly detailsAt = preference("details", 68);
  readonly problemsAt = preference("problems", 68);
  readonly listing = preference<Style>("listing", { names: true, constants: false, words: false });
  readonly language = preference<Language>("language", "WGSL");
  /** A feature of the visitor's device, so it is kept apart from the link's options. */
  readonly hasScalarLayout = preference("scalar-layout", false);
}

/** A signal that this browser remembers, where it allows that. */
function preference<T>(name: string, initial: T): Signal<T> {
  const key = `spvld.${name}`;
  const value = signal(initial);
  unlessRefused(() => (value.value = JSON.parse(localStorage.getItem(key) ?? "null") ?? initial));
  value.subscribe((chosen) =>
    unlessRefused(() =>
      chosen === initial ? localStorage.removeItem(key) : localStorage.setItem(key, JSON.stringify(chosen)),
    ),
  );
  return value;
}

/** For conveniences in web storage, which throws when it is full or switched off. */
export function unlessRefused<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}
