import type { JSX } from "preact";
import { summary } from "../engine/client";

const COLOURS = 10;

export function keyColour(key: number | undefined): string {
  return key === undefined ? "var(--neutral)" : `var(--object-${(key - 1) % COLOURS})`;
}

export function objectKey(object: number): number | undefined {
  return summary.value?.sources[object]?.key;
}

export function objectName(object: number): string {
  return summary.value?.objects[object]?.name ?? "";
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
