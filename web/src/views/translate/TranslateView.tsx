import "./translate.css";
import { Copy, Download, Hourglass, Languages } from "lucide-preact";
import type { JSX } from "preact";
import type { Language, Translation } from "#check";
import { useChecker } from "../../judge/verdicts";
import { useStore } from "../../state/store";
import { IconButton, Segmented } from "../../ui/controls";
import { Nothing } from "../../ui/Prose";
import { saveFile } from "../../ui/save";
import { EntryFrame, useEntries } from "../EntryPicker";
import { Notes } from "../Remarks";
import { Code } from "./Code";

const EXTENSIONS: Record<Language, string> = { WGSL: "wgsl", GLSL: "glsl", HLSL: "hlsl", MSL: "metal" };
const CHOICES = Object.keys(EXTENSIONS).map((name): [Language, string] => [name as Language, name]);

export default function TranslateView(): JSX.Element {
  const { preferences, notices } = useStore();
  const { language } = preferences;
  const { index } = useEntries();
  const wanted = language.value;
  const translation = useChecker<Translation>((checker) => checker.translate(index, wanted), [index, wanted]);
  const written = translation?.kind === "written" ? translation : undefined;
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(written!.text).then(
      () => notices.notify({ topic: "copy", text: "Copied." }),
      () => notices.notify({ topic: "copy", text: "The browser did not allow copying.", tone: "error" }),
    );
  const save = (): void => saveFile(`linked.${EXTENSIONS[wanted]}`, written!.text);
  const tools = (
    <>
      <span class="grow" />
      <Segmented label="Language" choices={CHOICES} value={wanted} onChange={(next) => (language.value = next)} />
      {written && <IconButton icon={Copy} title="Copy the translation" onClick={copy} />}
      {written && <IconButton icon={Download} title="Save the translation" onClick={save} />}
    </>
  );
  return (
    <EntryFrame index={index} icon={Languages} tools={tools}>
      {!translation && <Nothing icon={Hourglass} text="Translating…" />}
      {translation?.kind === "unavailable" && (
        <Nothing icon={Languages} text={`No ${wanted}: ${translation.reason}.`} />
      )}
      {written && (
        <div class="column translation">
          <Notes notes={written.notes} />
          <Code label={`The entry point as ${wanted}`} text={written.text} />
        </div>
      )}
    </EntryFrame>
  );
}
