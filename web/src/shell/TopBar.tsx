import { ChevronDown, Download, Moon, Sun } from "lucide-preact";
import type { JSX } from "preact";
import { report, session, summary } from "../engine/client";
import { preference } from "../state/preferences";
import { IconButton, Popover } from "../ui/controls";
import { saveFile } from "../ui/save";
import { DraftsMenu } from "./DraftsMenu";
import { Slot } from "./Slot";

const theme = preference<"light" | "dark" | "system">("theme", "system");
theme.subscribe((chosen) => (document.documentElement.dataset.theme = chosen));

const FORMS = [
  { form: "spv", file: "linked.spv", title: "Binary" },
  { form: "spvasm", file: "linked.spvasm", title: "Assembly" },
  { form: "c", file: "linked.h", title: "C array" },
] as const;

export function TopBar(): JSX.Element {
  return (
    <header class="top-bar">
      <h1>
        <img src="./icon.svg" alt="" width={22} height={22} />
        <span>
          spvld <small>SPIR-V linker</small>
        </span>
      </h1>
      <p class="tagline clip">A SPIR-V linker that shows its work. Nothing leaves your browser.</p>
      <Slot name="topBarStart" />
      <span class="grow" />
      <DraftsMenu />
      <Slot name="topBarEnd" />
      <ThemeSwitch />
      <Downloads />
    </header>
  );
}

function ThemeSwitch(): JSX.Element {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (theme.value === "system" ? system : theme.value) === "dark" ? "light" : "dark";
  const choose = (): void => void (theme.value = other === system ? "system" : other);
  return <IconButton icon={other === "dark" ? Moon : Sun} title={`Use the ${other} theme`} onClick={choose} />;
}

function download({ form, file }: (typeof FORMS)[number]): void {
  session.download(form).then((blob) => saveFile(file, blob), report);
}

function Downloads(): JSX.Element {
  const disabled = !summary.value?.ok;
  return (
    <div class="download">
      <button class="button primary" aria-label="Download" disabled={disabled} onClick={() => download(FORMS[0])}>
        <Download />
        <span class="wide-only">Download</span>
      </button>
      <Popover title="Other output forms" face={<ChevronDown />} class="primary" width={200} disabled={disabled}>
        {(close) =>
          FORMS.map((choice) => (
            <button
              key={choice.form}
              class="menu-item"
              onClick={() => {
                close();
                download(choice);
              }}
            >
              {choice.title}
              <small>{choice.file}</small>
            </button>
          ))
        }
      </Popover>
    </div>
  );
}
