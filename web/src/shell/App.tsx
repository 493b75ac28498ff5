import "./App.css";
import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { DropZone } from "../inputs/DropZone";
import { InputsPane } from "../inputs/InputsPane";
import { ShrinkHost } from "../share/Shrink";
import { useStore } from "../state/store";
import { Segmented } from "../ui/controls";
import { Splitter } from "../ui/Splitter";
import { Tip } from "../ui/Tip";
import { Notices, SaveWarning } from "./Notices";
import { ResultPane } from "./ResultPane";
import { StatusBar } from "./StatusBar";
import { TopBar } from "./TopBar";

export function App(): JSX.Element {
  const { link } = useStore();
  const objectCount = useComputed(() => link.summary.value?.linked ?? 0);
  return (
    <div id="app" data-link={link.state} data-objects={objectCount}>
      <TopBar />
      <Panes />
      <StatusBar />
      <Notices />
      <DropZone />
      <ShrinkHost />
    </div>
  );
}

function PaneSwitch(): JSX.Element {
  const { work, selection } = useStore();
  const { pane } = selection;
  const choices: ["inputs" | "result", string][] = [
    ["inputs", `Inputs (${work.inputs.value.length})`],
    ["result", "Result"],
  ];
  return (
    <div class="pane-switch narrow-only">
      <Segmented label="Pane" choices={choices} value={pane.value} onChange={(chosen) => (pane.value = chosen)} />
    </div>
  );
}

function Panes(): JSX.Element {
  const { selection, preferences } = useStore();
  return (
    <main class="column">
      <SaveWarning />
      <Tip />
      <PaneSwitch />
      <div class="panes" data-pane={selection.pane} style={{ "--split": `${preferences.split.value}%` }}>
        <InputsPane />
        <Splitter label="Width of the inputs" orientation="vertical" position={preferences.split} />
        <ResultPane />
      </div>
    </main>
  );
}
