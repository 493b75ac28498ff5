import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { summary } from "../engine/client";

const COLOURS = 10;

/** By way of a string, so that a link which leaves them as they were redraws no badge. */
const spelled = computed(() =>
  JSON.stringify(summary.value?.objects.map(({ name }, index) => [summary.value!.sources[index]!.key, name]) ?? []),
);
const identities = computed<[key: number, name: string][]>(() => JSON.parse(spelled.value));

function keyColour(key: number | undefined): string {
  return key === undefined ? "var(--neutral)" : `var(--object-${(key - 1) % COLOURS})`;
}

export function objectKey(object: number): number | undefined {
  return identities.value[object]?.[0];
}

export function objectName(object: number): string {
  return identities.value[object]?.[1] ?? "";
}

/** The colour of an object, by its index in the summary. */
export function objectColour(object: number): string {
  return keyColour(objectKey(object));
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
  return <KeyBadge inputKey={objectKey(object)} title={objectName(object)} />;
}

export function ObjectName({ object }: { object: number }): JSX.Element {
  return (
    <span class="object-name">
      <Badge object={object} />
      <span class="clip">{objectName(object)}</span>
    </span>
  );
}
