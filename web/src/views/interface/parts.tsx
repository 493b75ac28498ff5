/** What every part of the Interface view shows of a variable. */
import { Plus } from "lucide-preact";
import { createContext, type ComponentChildren, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Origin } from "#check";
import { useStore } from "../../state/store";
import { Badge, useLooks } from "../../ui/Badge";
import { classes } from "../../ui/format";

export const Origins = createContext(new Map<number, Origin>());

/** The custom property that tints a picture with the object that `id` came from. */
export function useTint(id: number): Record<string, string> {
  const looks = useLooks();
  const object = useContext(Origins).get(id)?.object;
  return object === undefined ? {} : { "--object": looks(object).colour };
}

interface PickProps {
  id: number;
  class: string;
  title?: string;
  style?: Record<string, string>;
  children: ComponentChildren;
}

/** A button that selects an ID of the linked module. */
export function Pick({ id, class: look, title, style, children }: PickProps): JSX.Element {
  const { selection } = useStore();
  const isSelected = selection.focus.value?.output?.id === id;
  return (
    <button
      class={classes("pick", look)}
      style={{ ...useTint(id), ...style }}
      title={title}
      aria-pressed={isSelected}
      onClick={() => selection.select({ id })}
    >
      {children}
    </button>
  );
}

/** A variable's object and name, and whether the link added it to the interface. */
export function Name({ id, name }: { id: number; name: string }): JSX.Element {
  const origin = useContext(Origins).get(id);
  return (
    <span class="object-name">
      {origin?.object !== undefined && <Badge object={origin.object} />}
      <code class="clip">{name}</code>
      {origin?.is_added && <Added />}
    </span>
  );
}

export function Added(): JSX.Element {
  return (
    <span class="added-mark" role="img" aria-label="added by the link" title="Added to the interface by the link">
      <Plus />
    </span>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="interface-section" role="group" aria-label={title}>
      <h2 class="heading">{title}</h2>
      {children}
    </section>
  );
}
