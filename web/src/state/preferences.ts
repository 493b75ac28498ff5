import { signal, type Signal } from "@preact/signals";

/** A signal that this browser remembers, where it allows that. */
export function preference<T>(name: string, initial: T): Signal<T> {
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
