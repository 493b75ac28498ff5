import "./translate.css";
import { Copy, Download, Hourglass, Languages } from "lucide-preact";
import type { JSX } from "preact";
import type { Language, Translation } from "#check";
import { useChecker } from "../../judge/verdicts";
import { useStore } from "../../state/store";
import { IconButton, Segmented } from "../../ui/controls";
import { saveFile } from "../../ui/save";
import { EntryPicker, useEntries } from "../EntryPicker";
import { NoEntries, Notes, Nothing } from "../Remarks";
import { Code } from "./Code";

const EXTENSIONS: Record<Language, string> = { WGSL: "wgsl", GLSL: "glsl", HLSL: "hlsl", MSL: "metal" };
const CHOICES = Object.keys(EXTENSIONS).map((name): [Language, string] => [name as Language, name]);

export default function TranslateView(): JSX.Element {
  const { preferences, notices } = useStore();
  const { language } = preferences;
  const { entries, index } = useEntries();
  const wanted = language.value;
  const translation = useChecker<Translation>((checker) => checker.translate(index, wanted), [index, wanted]);
  const copy = (text: string): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => notices.notify({ topic: "copy", text: "Copied." }),
      () => notices.notify({ topic: "copy", text: "The browser did not allow copying.", tone: "error" }),
    );
  if (entries.length === 0) return <NoEntries icon={Languages} />;
  return (
    <>
      <div class="toolbar">
        <EntryPicker index={index} />
        <span class="grow" />
        <Segmented label="Language" choices={CHOICES} value={wanted} onChange={(next) => (language.value = next)} />
        {translation?.kind === "written" && (
          <>
            <IconButton icon={Copy} title="Copy the translation" onClick={() => copy(translation.text)} />
            <IconButton
              icon={Download}
              title="Save the translation"
              onClick={() => saveFile(`linked.${EXTENSIONS[wanted]}`, translation.text)}
            />
          </>
        )}
      </div>
      {!translation && <Nothing icon={Hourglass} text="Translating…" />}
      {translation?.kind === "unavailable" && (
        <Nothing icon={Languages} text={`No ${wanted}: ${translation.reason}.`} />
      )}
      {translation?.kind === "written" && (
        <div class="column translation">
          <Notes notes={translation.notes} />
          <Code label={`The entry point as ${wanted}`} text={translation.text} />
        </div>
      )}
    </>
  );
}
