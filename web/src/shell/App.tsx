import "./App.css";
import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { linkState, summary } from "../engine/link";
import { DropZone } from "../inputs/DropZone";
import { InputsPane } from "../inputs/InputsPane";
import { ShrinkHost } from "../share/Shrink";
import { preference } from "../state/preferences";
import { pane } from "../state/selection";
import { inputs } from "../state/workspace";
import { Segmented } from "../ui/controls";
import { Splitter } from "../ui/Splitter";
import { Tip } from "../ui/Tip";
import { Notices, SaveWarning } from "./Notices";
import { ResultPane } from "./ResultPane";
import { StatusBar } from "./StatusBar";
import { TopBar } from "./TopBar";

const split = preference("split", 40);
const objectCount = computed(() => summary.value?.linked ?? 0);

export function App(): JSX.Element {
  return (
    <div id="app" data-link={linkState} data-objects={objectCount}>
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
  const choices: ["inputs" | "result", string][] = [
    ["inputs", `Inputs (${inputs.value.length})`],
    ["result", "Result"],
  ];
  return (
    <div class="pane-switch narrow-only">
      <Segmented label="Pane" choices={choices} value={pane.value} onChange={(chosen) => (pane.value = chosen)} />
    </div>
  );
}

function Panes(): JSX.Element {
  return (
    <main class="column">
      <SaveWarning />
      <Tip />
      <PaneSwitch />
      <div class="panes" data-pane={pane} style={{ "--split": `${split.value}%` }}>
        <InputsPane />
        <Splitter label="Width of the inputs" orientation="vertical" position={split} />
        <ResultPane />
      </div>
    </main>
  );
}
