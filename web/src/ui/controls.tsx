import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX, RenderableProps, TargetedEvent } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { classes } from "./format";

/** For fields that take names, which a browser must not correct. */
export const AS_TYPED = { spellcheck: false, autocapitalize: "off" } as const;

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
  onKeyDown?: (event: KeyboardEvent) => void;
}

export function Filter({
  label,
  placeholder,
  onInput,
  onKeyDown,
  children,
}: RenderableProps<FilterProps>): JSX.Element {
  return (
    <div class="search">
      <input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        {...AS_TYPED}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {children}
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
  children: ComponentChildren;
}

const MARGIN = 8;

function closeAfterChoice({ target, currentTarget: panel }: TargetedEvent<HTMLElement>): void {
  if ((target as Element).closest("[data-closes]")) panel.hidePopover();
}

/** A button with a panel below it, which closes on Escape, a click outside, or one on a `data-closes` element. */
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
        id={id}
        popover="auto"
        class="popover"
        role="dialog"
        aria-label={title}
        style={place}
        onBeforeToggle={toggle}
        onClick={closeAfterChoice}
      >
        {place && children}
      </div>
    </>
  );
}
