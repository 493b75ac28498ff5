import { FileDown, PencilLine } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ObjectSummary } from "#core";
import { Listing } from "../listing/Listing";
import { useStore } from "../state/store";
import type { Input } from "../state/workspace";
import { count, plural } from "../ui/format";
import { lazy } from "../ui/lazy";
import { Nothing } from "../ui/Prose";
import { useAnswer } from "../ui/useAnswer";
import { showAsAssembly } from "./intake";

const PREVIEW_LETTERS = 4000;

/** Stands where the editor will, which is fetched only after the first result. */
function Preview({ text }: { input: Input; text: string }): JSX.Element {
  return <pre class="editor preview">{text.slice(0, PREVIEW_LETTERS)}</pre>;
}

const LazyEditor = lazy(() => import("../editor/Editor"), Preview);

/** Longer modules open as rows, which cost the page only what is in sight. */
const MAX_OPENED_AS_TEXT = 20_000;
const MAX_EDITED = 200_000;

/** The active input: text in the editor, a binary as its disassembly. */
export function OpenInput(): JSX.Element | null {
  const { workspace, activeInput } = useStore().work;
  const input = activeInput.value;
  if (!workspace.value) return <div class="grow" />;
  if (input) return <Opened key={`${workspace.value.id} ${input.key}`} input={input} />;
  const text = "Drop or paste SPIR-V anywhere: binaries, assembly, C arrays, hex dumps, a zip or a folder.";
  return <Nothing icon={FileDown} text={text} />;
}

function Opened({ input }: { input: Input }): JSX.Element {
  const { work, link, hasSettled } = useStore();
  const result = link.ownSummary.value;
  const [index = -1] = link.objectsOf(input.key);
  const object = result?.objects[index];
  const isFile = input.content instanceof Blob;
  const isRead = result?.sources[index] === input;
  const [isAskedFor, setAskedFor] = useState(false);
  const wantsText =
    isFile && isRead && (isAskedFor || (object!.has_text && object!.instructions <= MAX_OPENED_AS_TEXT));
  const askForText = () => (wantsText ? link.ask((session) => session.text(index)) : undefined);
  const fileText = useAnswer(askForText, [wantsText, input.content]);

  const text = typeof input.content === "string" ? input.content : fileText;
  const Editor = hasSettled.value ? LazyEditor : Preview;
  const edit = (): void => {
    work.wantsKeyboard = input.key;
    setAskedFor(true);
  };
  return (
    <div class="open-input column">
      {!isFile && object && !object.has_text && object.instructions > 0 && <Wrapped input={input} />}
      {text !== undefined && <Editor input={input} text={text} />}
      {text === undefined && object && !wantsText && (
        <Listing object={index} label={`Instructions of ${input.name}`} compact>
          <EditButton object={object} onClick={edit} />
        </Listing>
      )}
    </div>
  );
}

function EditButton({ object, onClick }: { object: ObjectSummary; onClick: () => void }): JSX.Element {
  const refusal =
    object.instructions > MAX_EDITED ? `The editor takes up to ${count(MAX_EDITED)} instructions` : undefined;
  return (
    <button class="button outlined" disabled={!!refusal} title={refusal} onClick={onClick}>
      <PencilLine />
      Edit as text
    </button>
  );
}

function Wrapped({ input }: { input: Input }): JSX.Element {
  const store = useStore();
  const modules = store.link.objectsOf(input.key).length;
  return (
    <div class="banner">
      <p>
        This text is not plain assembly, but {plural(modules, "module")} in it {modules === 1 ? "was" : "were"} read.
      </p>
      <button class="button outlined" onClick={() => showAsAssembly(store, input).catch(store.notices.report)}>
        Show as assembly
      </button>
    </div>
  );
}
