import type { JSX } from "preact";
import { SLOTS, type SlotName } from "../registry";
import { useStore } from "../state/store";

export function Slot({ name }: { name: SlotName }): JSX.Element {
  return <>{useStore().hasSettled.value && SLOTS[name].map((Part, index) => <Part key={index} />)}</>;
}
