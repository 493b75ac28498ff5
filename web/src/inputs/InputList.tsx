import { computed, signal } from "@preact/signals";
import { ArrowDown, ArrowUp, Pencil, Save, X } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ownSummary } from "../engine/link";
import { notify } from "../state/notices";
import {
  activeInput,
  activeKey,
  enableInput,
  inputs,
  moveInput,
  removeInputs,
  renameInput,
  undo,
  type Input,
} from "../state/workspace";
import { KeyBadge } from "../ui/Badge";
import { IconButton } from "../ui/controls";
import { classes, plural, size } from "../ui/format";
import { saveFile } from "../ui/save";
import { useWindow } from "../ui/useWindow";

const ROW_HEIGHT = 28;
const ROWS_SHOWN = 6.5;
const DRAGGED = "application/x-spvld-input";

const renaming = signal<number>();
const filter = signal("");

/** The bytes and errors of each input's objects, by the input's key. */
const facts = computed(() => {
  const byKey = new Map<number, { bytes: number; errors: number }>();
  ownSummary.value?.objects.forEach(({ bytes, errors }, index) => {
    const { key } = ownSummary.value!.sources[index]!;
    const sum = byKey.get(key) ?? { bytes: 0, errors: 0 };
    byKey.set(key, { bytes: sum.bytes + bytes, errors: sum.errors + errors });
  });
  return byKey;
});

export function removeWithUndo(what: string, isRemoved: (input: Input) => boolean): void {
  removeInputs(isRemoved);
  notify({ topic: "undo", text: `Removed ${what}.`, action: { title: "Undo", run: undo } });
}

export function InputList(): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const isLong = inputs.value.length > 2 * ROWS_SHOWN;
  const wanted = isLong ? filter.value.toLowerCase() : "";
  const shown = inputs.value.filter(({ name }) => name.toLowerCase().includes(wanted));
  const sight = useWindow(scroller, shown.length, ROW_HEIGHT);
  const activeRow = shown.indexOf(activeInput.value!);
  useLayoutEffect(() => void (activeRow >= 0 && sight.visible > 0 && sight.reveal(activeRow)), [activeRow]);
  return (
    <>
      {isLong && (
        <input
          class="input-filter"
          type="search"
          aria-label="Filter inputs"
          placeholder={`Filter ${plural(inputs.value.length, "input")} by name`}
          value={filter}
          onInput={(event) => (filter.value = event.currentTarget.value)}
        />
      )}
      <div ref={scroller} class="input-list" style={{ maxHeight: `${ROWS_SHOWN * ROW_HEIGHT}px` }}>
        <ul style={{ height: `${sight.height}px`, paddingTop: `${sight.topOf(sight.start)}px` }}>
          {shown.slice(sight.start, sight.start + sight.count).map((input) => (
            <InputRow key={input.key} input={input} />
          ))}
        </ul>
      </div>
    </>
  );
}

function InputRow({ input }: { input: Input }): JSX.Element {
  const { key, name, enabled } = input;
  const isActive = input === activeInput.value;
  const known = facts.value.get(key);
  const takeDragged = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes(DRAGGED)) return;
    event.preventDefault();
    if (event.type === "drop") moveInput(Number(event.dataTransfer.getData(DRAGGED)), inputs.value.indexOf(input));
  };
  return (
    <li
      class={classes("input", isActive && "active", !enabled && "off")}
      draggable={renaming.value !== key}
      onDragStart={(event) => event.dataTransfer?.setData(DRAGGED, String(key))}
      onDragOver={takeDragged}
      onDrop={takeDragged}
    >
      <label>
        <input
          type="checkbox"
          aria-label={`Link ${name}`}
          checked={enabled}
          onChange={() => enableInput(key, !enabled)}
        />
      </label>
      <KeyBadge inputKey={key} />
      {renaming.value === key ? (
        <NameField input={input} />
      ) : (
        <button
          class="input-name clip grow"
          aria-current={isActive}
          onClick={() => (activeKey.value = key)}
          onDblClick={() => (renaming.value = key)}
        >
          {name}
        </button>
      )}
      {isActive && <Actions input={input} />}
      {!!known?.errors && <span class="chip bad">{plural(known.errors, "error")}</span>}
      <span class="input-size muted figures">{known && size(known.bytes)}</span>
      <IconButton
        icon={X}
        title={`Remove ${name}`}
        onClick={() => removeWithUndo(name, (other) => other.key === key)}
      />
    </li>
  );
}

function Actions({ input }: { input: Input }): JSX.Element {
  const { key, name, content } = input;
  const at = inputs.value.indexOf(input);
  return (
    <span class="input-actions">
      <IconButton icon={Pencil} title={`Rename ${name}`} onClick={() => (renaming.value = key)} />
      <IconButton icon={ArrowUp} title={`Move ${name} up`} disabled={at === 0} onClick={() => moveInput(key, at - 1)} />
      <IconButton
        icon={ArrowDown}
        title={`Move ${name} down`}
        disabled={at === inputs.value.length - 1}
        onClick={() => moveInput(key, at + 1)}
      />
      <IconButton icon={Save} title={`Save ${name} as a file`} onClick={() => saveFile(name, content)} />
    </span>
  );
}

function NameField({ input: { key, name } }: { input: Input }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    field.current!.focus();
    field.current!.select();
  }, []);
  const finish = (typed: string): void => {
    if (renaming.value !== key) return;
    renaming.value = undefined;
    if (typed && typed !== name) renameInput(key, typed);
  };
  const press = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    if (event.key === "Escape") field.current!.value = name;
    field.current!.closest("li")!.querySelector<HTMLElement>(".input-actions button")?.focus({ preventScroll: true });
  };
  return (
    <input
      ref={field}
      class="grow"
      type="text"
      aria-label="Name"
      defaultValue={name}
      onBlur={(event) => finish(event.currentTarget.value.trim())}
      onKeyDown={press}
    />
  );
}
