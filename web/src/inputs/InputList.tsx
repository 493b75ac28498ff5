import { useSignal, type Signal } from "@preact/signals";
import { ArrowDown, ArrowUp, Pencil, Save, X } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useStore, type Store } from "../state/store";
import type { Input } from "../state/workspace";
import { KeyBadge } from "../ui/Badge";
import { IconButton } from "../ui/controls";
import { classes, plural, size, sum } from "../ui/format";
import { saveFile } from "../ui/save";
import { useWindow } from "../ui/useWindow";

const ROW_HEIGHT = 28;
const ROWS_SHOWN = 6.5;
const DRAGGED = "application/x-spvld-input";

interface RowProps {
  input: Input;
  /** The key of the input whose name is being typed. */
  renaming: Signal<number | undefined>;
}

export function removeWithUndo({ work, notices }: Store, what: string, isRemoved: (input: Input) => boolean): void {
  work.removeInputs(isRemoved);
  notices.notify({ topic: "undo", text: `Removed ${what}.`, action: { title: "Undo", run: () => work.undo() } });
}

export function InputList(): JSX.Element {
  const { work } = useStore();
  const filter = useSignal("");
  const renaming = useSignal<number>();
  const scroller = useRef<HTMLDivElement>(null);
  const isLong = work.inputs.value.length > 2 * ROWS_SHOWN;
  const wanted = isLong ? filter.value.toLowerCase() : "";
  const shown = work.inputs.value.filter(({ name }) => name.toLowerCase().includes(wanted));
  const sight = useWindow(scroller, shown.length, ROW_HEIGHT);
  const activeRow = shown.indexOf(work.activeInput.value!);
  useLayoutEffect(() => void (activeRow >= 0 && sight.visible > 0 && sight.reveal(activeRow)), [activeRow]);
  return (
    <>
      {isLong && (
        <input
          class="input-filter"
          type="search"
          aria-label="Filter inputs"
          placeholder={`Filter ${plural(work.inputs.value.length, "input")} by name`}
          value={filter}
          onInput={(event) => (filter.value = event.currentTarget.value)}
        />
      )}
      <div ref={scroller} class="input-list" style={{ maxHeight: `${ROWS_SHOWN * ROW_HEIGHT}px` }}>
        <ul style={{ height: `${sight.height}px`, paddingTop: `${sight.topOf(sight.start)}px` }}>
          {shown.slice(sight.start, sight.start + sight.count).map((input) => (
            <InputRow key={input.key} input={input} renaming={renaming} />
          ))}
        </ul>
      </div>
    </>
  );
}

function InputRow({ input, renaming }: RowProps): JSX.Element {
  const store = useStore();
  const { work, link } = store;
  const { key, name, enabled } = input;
  const isActive = input === work.activeInput.value;
  const objects = link.objectsOf(key).map((object) => link.summary.value!.objects[object]!);
  const [bytes, errors] = [sum(objects, (object) => object.bytes), sum(objects, (object) => object.errors)];
  const remove = (): void => removeWithUndo(store, name, (other) => other.key === key);
  const toggle = (): void => work.enableInput(key, !enabled);
  const takeDragged = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes(DRAGGED)) return;
    event.preventDefault();
    if (event.type === "drop")
      work.moveInput(Number(event.dataTransfer.getData(DRAGGED)), work.inputs.value.indexOf(input));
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
        <input type="checkbox" aria-label={`Link ${name}`} checked={enabled} onChange={toggle} />
      </label>
      <KeyBadge inputKey={key} />
      {renaming.value === key ? (
        <NameField input={input} renaming={renaming} />
      ) : (
        <button
          class="input-name clip grow"
          aria-current={isActive}
          onClick={() => (work.activeKey.value = key)}
          onDblClick={() => (renaming.value = key)}
        >
          {name}
        </button>
      )}
      {isActive && <Actions input={input} renaming={renaming} />}
      {errors > 0 && <span class="chip bad">{plural(errors, "error")}</span>}
      <span class="input-size muted figures">{objects.length > 0 && size(bytes)}</span>
      <IconButton icon={X} title={`Remove ${name}`} onClick={remove} />
    </li>
  );
}

function Actions({ input, renaming }: RowProps): JSX.Element {
  const { work } = useStore();
  const { key, name, content } = input;
  const [at, last] = [work.inputs.value.indexOf(input), work.inputs.value.length - 1];
  const move = (by: number): void => work.moveInput(key, at + by);
  return (
    <span class="input-actions">
      <IconButton icon={Pencil} title={`Rename ${name}`} onClick={() => (renaming.value = key)} />
      <IconButton icon={ArrowUp} title={`Move ${name} up`} disabled={at === 0} onClick={() => move(-1)} />
      <IconButton icon={ArrowDown} title={`Move ${name} down`} disabled={at === last} onClick={() => move(1)} />
      <IconButton icon={Save} title={`Save ${name} as a file`} onClick={() => saveFile(name, content)} />
    </span>
  );
}

function NameField({ input: { key, name }, renaming }: RowProps): JSX.Element {
  const { work } = useStore();
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    field.current!.focus();
    field.current!.select();
  }, []);
  const finish = (typed: string): void => {
    if (renaming.value !== key) return;
    renaming.value = undefined;
    if (typed && typed !== name) work.renameInput(key, typed);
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
