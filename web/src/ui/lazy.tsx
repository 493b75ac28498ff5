import { signal, type Signal } from "@preact/signals";
import type { ComponentType, FunctionComponent } from "preact";
import { usePart, type Store } from "../state/store";

/** A component that is fetched when it is first drawn, from a module's default export. */
export function lazy<Props extends object = object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  Meanwhile?: ComponentType<Props>,
): FunctionComponent<Props> {
  const fetched = ({ notices }: Store): Signal<ComponentType<Props> | undefined> => {
    const component = signal(Meanwhile);
    load().then(
      (module) => (component.value = module.default),
      () => notices.offerReload("A part of the page could not be fetched.", "error"),
    );
    return component;
  };
  return (props) => {
    const Component = usePart(fetched).value;
    return Component ? <Component {...props} /> : null;
  };
}
