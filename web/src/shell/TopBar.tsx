import { ChevronDown, Download, Moon, Sun } from "lucide-preact";
import type { JSX } from "preact";
import { useStore } from "../state/store";
import { IconButton, Popover } from "../ui/controls";
import { saveFile } from "../ui/save";
import { DraftsMenu } from "./DraftsMenu";
import { Slot } from "./Slot";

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
  const { theme } = useStore().preferences;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (theme.value === "system" ? system : theme.value) === "dark" ? "light" : "dark";
  const choose = (): void => void (theme.value = other === system ? "system" : other);
  return <IconButton icon={other === "dark" ? Moon : Sun} title={`Use the ${other} theme`} onClick={choose} />;
}

function Downloads(): JSX.Element {
  const { link, notices } = useStore();
  const download = ({ form, file }: (typeof FORMS)[number]): Promise<void> =>
    link.ask((session) => session.download(form)).then((blob) => saveFile(file, blob), notices.report);
  const disabled = !link.summary.value?.ok;
  return (
    <div class="download">
      <button class="button primary" aria-label="Download" disabled={disabled} onClick={() => download(FORMS[0])}>
        <Download />
        <span class="wide-only">Download</span>
      </button>
      <Popover title="Other output forms" icon={ChevronDown} label="" class="primary" width={200} disabled={disabled}>
        {FORMS.map((choice) => (
          <button key={choice.form} class="menu-item" data-closes onClick={() => download(choice)}>
            {choice.title}
            <small>{choice.file}</small>
          </button>
        ))}
      </Popover>
    </div>
  );
}
