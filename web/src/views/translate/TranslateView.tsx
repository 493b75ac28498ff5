import "./translate.css";
import { Copy, Download, Hourglass, Languages } from "lucide-preact";
import type { JSX } from "preact";
import type { Language, Translation } from "#check";
import { lastLinked, useChecker } from "../../judge/verdicts";
import { notify } from "../../state/notices";
import { preference } from "../../state/preferences";
import { IconButton, Segmented } from "../../ui/controls";
import { saveFile } from "../../ui/save";
import { chosenIndex, EntryPicker } from "../EntryPicker";
import { NO_ENTRY_POINTS, Notes, Nothing, Waiting } from "../Remarks";
import { Code } from "./Code";

const EXTENSIONS: Record<Language, string> = { WGSL: "wgsl", GLSL: "glsl", HLSL: "hlsl", MSL: "metal" };
const CHOICES = Object.keys(EXTENSIONS).map((name): [Language, string] => [name as Language, name]);

const language = preference<Language>("language", "WGSL");

function copy(text: string): void {
  navigator.clipboard.writeText(text).then(
    () => notify({ topic: "copy", text: "Copied." }),
    () => notify({ topic: "copy", text: "The browser did not allow copying.", tone: "error" }),
  );
}

export default function TranslateView(): JSX.Element {
  const entries = lastLinked.value?.checks.entry_points;
  const index = chosenIndex(entries ?? []);
  const wanted = language.value;
  const translation = useChecker<Translation>((checker) => checker.translate(index, wanted), [index, wanted]);
  if (!entries) return <Waiting />;
  if (entries.length === 0) return <Nothing icon={Languages} text={NO_ENTRY_POINTS} />;
  return (
    <>
      <div class="toolbar">
        <EntryPicker entries={entries} index={index} />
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
