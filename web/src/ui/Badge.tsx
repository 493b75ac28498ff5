import { computed, type ReadonlySignal } from "@preact/signals";
import type { JSX } from "preact";
import { usePart, type Store } from "../state/store";

const COLOURS = 10;

/** How an object is shown everywhere, by its index in the summary. */
export type Looks = (object: number) => { key?: number; name: string; colour: string };

function keyColour(key: number | undefined): string {
  return key === undefined ? "var(--neutral)" : `var(--object-${(key - 1) % COLOURS})`;
}

function looksPart({ link: { summary } }: Store): ReadonlySignal<Looks> {
  // By way of a string, so that a link which leaves them as they were redraws no badge.
  const spelled = computed(() =>
    JSON.stringify(summary.value?.objects.map(({ name }, index) => [summary.value!.sources[index]!.key, name]) ?? []),
  );
  return computed<Looks>(() => {
    const identities: [key: number, name: string][] = JSON.parse(spelled.value);
    return (object) => {
      const [key, name = ""] = identities[object] ?? [];
      return { key, name, colour: keyColour(key) };
    };
  });
}

export function useLooks(): Looks {
  return usePart(looksPart).value;
}

/** An input's colour with its number, so that the colour never stands alone. */
export function KeyBadge({ inputKey, title }: { inputKey: number | undefined; title?: string }): JSX.Element {
  return (
    <span class="badge" style={{ "--object": keyColour(inputKey) }} title={title}>
      {inputKey}
    </span>
  );
}

export function Badge({ object }: { object: number }): JSX.Element {
  const { key, name } = useLooks()(object);
  return <KeyBadge inputKey={key} title={name} />;
}

export function ObjectName({ object }: { object: number }): JSX.Element {
  return (
    <span class="object-name">
      <Badge object={object} />
      <span class="clip">{useLooks()(object).name}</span>
    </span>
  );
}
