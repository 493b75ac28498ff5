import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { classes } from "./format";

interface IconButtonProps {
  icon: LucideIcon;
  title: string;
  onClick: () => void;
  disabled?: boolean;
}

export function IconButton({ icon: Icon, title, onClick, disabled }: IconButtonProps): JSX.Element {
  return (
    <button class="button icon" title={title} aria-label={title} onClick={onClick} disabled={disabled}>
      <Icon />
    </button>
  );
}

interface FilterProps {
  label: string;
  placeholder: string;
  onInput: (text: string) => void;
}

export function Filter({ label, placeholder, onInput }: FilterProps): JSX.Element {
  return (
    <div class="search">
      <input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </div>
  );
}

interface SegmentedProps<T> {
  label: string;
  choices: [value: T, title: ComponentChildren][];
  value: T;
  onChange: (value: T) => void;
}

export function Segmented<T>({ label, choices, value, onChange }: SegmentedProps<T>): JSX.Element {
  return (
    <div class="segmented" role="group" aria-label={label}>
      {choices.map(([choice, title], index) => (
        <button key={index} class="button" aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {title}
        </button>
      ))}
    </div>
  );
}

interface PopoverProps {
  /** Names the button and its panel. */
  title: string;
  icon: LucideIcon;
  /** Stands beside the icon. By default it is the title, on a wide screen. */
  label?: ComponentChildren;
  class?: string;
  width: number;
  disabled?: boolean;
  /** Drawn only while the panel is open. */
  children: (close: () => void) => ComponentChildren;
}

const MARGIN = 8;

/** A button with a panel below it. The browser closes the panel on Escape or a click outside. */
export function Popover({
  title,
  icon: Icon,
  label,
  class: look,
  width,
  disabled,
  children,
}: PopoverProps): JSX.Element {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const [place, setPlace] = useState<Record<string, string>>();
  const toggle = ({ newState }: ToggleEvent): void => {
    if (newState !== "open") return setPlace(undefined);
    const { left, bottom } = button.current!.getBoundingClientRect();
    setPlace({
      left: `${Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN))}px`,
      top: `${bottom + 4}px`,
      width: `${width}px`,
      maxHeight: `${innerHeight - bottom - 2 * MARGIN}px`,
    });
  };
  return (
    <>
      <button
        ref={button}
        class={classes("button", look)}
        popovertarget={id}
        aria-label={title}
        title={title}
        aria-expanded={!!place}
        disabled={disabled}
      >
        <Icon />
        {label ?? <span class="wide-only">{title}</span>}
      </button>
      <div
        ref={panel}
        id={id}
        popover="auto"
        class="popover"
        role="dialog"
        aria-label={title}
        style={place}
        onBeforeToggle={toggle}
      >
        {place && children(() => panel.current?.hidePopover())}
      </div>
    </>
  );
}
