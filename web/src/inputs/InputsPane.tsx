import "./inputs.css";
import { FilePlus, FolderOpen, ListX, Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { Slot } from "../shell/Slot";
import { useStore } from "../state/store";
import { IconButton } from "../ui/controls";
import { count } from "../ui/format";
import { ProblemCards } from "../ui/ProblemCard";
import { Splitter } from "../ui/Splitter";
import { InputList, removeWithUndo } from "./InputList";
import { newObject, takeFiles } from "./intake";
import { OpenInput } from "./OpenInput";
import { ChosenOptions, OptionsMenu } from "./Options";

export function InputsPane(): JSX.Element {
  return (
    <section class="inputs-pane column" aria-label="Inputs">
      <Slot name="aboveInputs" />
      <Tools />
      <InputList />
      <ChosenOptions />
      <OpenInput />
      <Problems />
    </section>
  );
}

function Tools(): JSX.Element {
  const store = useStore();
  const { workspace, inputs, touched, undoStack } = store.work;
  const picker = useRef<HTMLInputElement>(null);
  const lastChange = undoStack.value.at(-1)?.title;
  const title = workspace.value?.title;
  const removeAll = (): void => removeWithUndo(store, "all inputs", () => true);
  const take = (): void => {
    if (picker.current!.files?.length) takeFiles(store, picker.current!.files);
    picker.current!.value = "";
  };
  return (
    <div class="toolbar input-tools">
      <h2 class="grow clip" title={title}>
        Inputs{" "}
        <span class="muted">
          {title ? `· ${title}${touched.value ? " (edited)" : ""}` : count(inputs.value.length)}
        </span>
      </h2>
      {lastChange && <IconButton icon={Undo2} title={`Undo ${lastChange}`} onClick={() => store.work.undo()} />}
      {inputs.value.length > 1 && touched.value && (
        <IconButton icon={ListX} title="Remove all inputs" onClick={removeAll} />
      )}
      <OptionsMenu />
      <button class="button" aria-label="New object" title="New object" onClick={() => newObject(store)}>
        <FilePlus />
        <span class="roomy-only">New</span>
      </button>
      <button class="button outlined" title="Or drop or paste them anywhere" onClick={() => picker.current!.click()}>
        <FolderOpen />
        Add files
      </button>
      <input ref={picker} type="file" multiple hidden onChange={take} />
    </div>
  );
}

function Problems(): JSX.Element | null {
  const { link, preferences } = useStore();
  const { problemsAt } = preferences;
  const result = link.summary.value;
  if (!result?.problems.length || result.linked === 0) return null;
  return (
    <>
      <Splitter label="Height of the editor" orientation="horizontal" position={problemsAt} />
      <section class="problems" style={{ maxHeight: `${100 - problemsAt.value}%` }} aria-label="Problems" tabIndex={0}>
        <ProblemCards list={{ rows: result.problems, total: result.errors + result.warnings }} />
      </section>
    </>
  );
}
