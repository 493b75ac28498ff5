import { signal } from "@preact/signals";
import type { ComponentType, FunctionComponent } from "preact";
import { notify } from "../state/notices";

/** A component that is fetched when it is first drawn, from a module's default export. */
export function lazy<Props extends object = object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  Meanwhile?: ComponentType<Props>,
): FunctionComponent<Props> {
  const loaded = signal<ComponentType<Props>>();
  let loading: Promise<unknown> | undefined;
  return (props) => {
    loading ??= load().then((module) => (loaded.value = module.default), offerReload);
    const Component = loaded.value ?? Meanwhile;
    return Component ? <Component {...props} /> : null;
  };
}

function offerReload(): void {
  const action = { title: "Reload", run: () => location.reload() };
  notify({ topic: "reload", text: "A part of the page could not be fetched.", tone: "error", action });
}
