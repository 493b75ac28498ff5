import "./Splitter.css";
import type { Signal } from "@preact/signals";
import type { JSX, TargetedPointerEvent } from "preact";

interface Props {
  label: string;
  /** The line's own direction. */
  orientation: "vertical" | "horizontal";
  /** Where the line stands, in percent of its parent. */
  position: Signal<number>;
}

const [MIN, MAX, STEP] = [15, 85, 2];
const KEY_STEPS: Record<string, number> = { ArrowLeft: -STEP, ArrowUp: -STEP, ArrowRight: STEP, ArrowDown: STEP };

/** The line between two panes, moved by pointer or arrow keys. */
export function Splitter({ label, orientation, position }: Props): JSX.Element {
  const moveTo = (percent: number): void => void (position.value = Math.min(MAX, Math.max(MIN, percent)));
  const drag = ({ currentTarget: line, pointerId, clientX, clientY }: TargetedPointerEvent<HTMLElement>): void => {
    if (!line.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = line.parentElement!.getBoundingClientRect();
    moveTo(100 * (orientation === "vertical" ? (clientX - left) / width : (clientY - top) / height));
  };
  return (
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuemin={MIN}
      aria-valuemax={MAX}
      aria-valuenow={Math.round(position.value)}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={drag}
      onKeyDown={({ key }) => moveTo(position.value + (KEY_STEPS[key] ?? 0))}
    />
  );
}
