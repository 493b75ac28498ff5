import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { linkState } from "../engine/link";
import { SLOTS, type SlotName } from "../registry";

/** True once the first result is on screen. What is not needed for that is fetched afterwards. */
export const hasSettled = signal(false);

const TIME_TO_PAINT_MS = 50;

function settle(): void {
  hasSettled.value = true;
  document.documentElement.classList.add("settled");
}

linkState.subscribe((state) => state !== "busy" && !hasSettled.peek() && setTimeout(settle, TIME_TO_PAINT_MS));

export function Slot({ name }: { name: SlotName }): JSX.Element {
  return <>{hasSettled.value && SLOTS[name].map((Part, index) => <Part key={index} />)}</>;
}
