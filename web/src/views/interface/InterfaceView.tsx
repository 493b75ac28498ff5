import "./interface.css";
import { Cable } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { EntryView } from "#check";
import { useChecker } from "../../judge/verdicts";
import { useStore } from "../../state/store";
import { plural } from "../../ui/format";
import { ProblemCards } from "../../ui/ProblemCard";
import { Chips, Nothing } from "../../ui/Prose";
import { EntryFrame, useEntries } from "../EntryPicker";
import { LocationGrid } from "./LocationGrid";
import { Added, Origins, Section } from "./parts";
import { Resources } from "./Resources";
import { Wires } from "./Wires";

/** The items of each list that are shown at first, and added by each click. */
const STEP = 64;
/** More findings than this start folded, so that the pictures stay in sight. */
const FINDINGS_OPEN = 1;

export default function InterfaceView(): JSX.Element {
  const { entries, index, choose } = useEntries();
  const selected = useStore().selection.focus.value?.output?.offset;
  useLayoutEffect(() => {
    const entry = entries.find(({ offset }) => offset === selected);
    if (entry) choose(entry);
  }, [selected]);
  return (
    <EntryFrame index={index} icon={Cable}>
      <Entry key={index} index={index} />
    </EntryFrame>
  );
}

function Entry({ index }: { index: number }): JSX.Element | null {
  const [limit, setLimit] = useState(STEP);
  const answer = useChecker((checker) => checker.entry_view(index, limit), [limit]);
  const view = answer && "entry" in answer ? answer : undefined;
  const origins = useMemo(() => new Map(view?.origins.map((origin) => [origin.id, origin])), [view]);
  if (answer && "reason" in answer) return <Nothing icon={Cable} text={`No interface: ${answer.reason}.`} />;
  if (!view) return null;
  const { entry, joints, findings } = view;
  return (
    <Origins.Provider value={origins}>
      <div class="scroll interface" tabIndex={0} role="group" aria-label="Interface of the entry point">
        <Facts view={view} added={[...origins.values()].filter(({ is_added }) => is_added).length} />
        {findings.total > 0 && (
          <details class="findings" open={findings.total <= FINDINGS_OPEN}>
            <summary class="warn">{plural(findings.total, "finding")}</summary>
            <ProblemCards list={findings} />
          </details>
        )}
        {entry.inputs.length + entry.outputs.length > 0 && (
          <div class="varyings">
            <LocationGrid title="Inputs" varyings={entry.inputs} />
            <LocationGrid title="Outputs" varyings={entry.outputs} />
          </div>
        )}
        {joints.length > 0 && (
          <Section title="Between stages">
            {joints.map((joint, at) => (
              <Wires key={at} joint={joint} />
            ))}
          </Section>
        )}
        <Resources view={view} />
        {view.has_more && (
          <button class="button outlined more" onClick={() => setLimit(limit + STEP)}>
            Some lists go on: show more
          </button>
        )}
      </div>
    </Origins.Provider>
  );
}

function Facts({ view: { entry }, added }: { view: EntryView; added: number }): JSX.Element {
  const size = entry.workgroup_size;
  return (
    <div class="facts">
      {size && (
        <p>
          Workgroup <b class="figures">{size.join(" × ")}</b>
        </p>
      )}
      <Chips words={entry.modes} />
      {entry.truncated && <p class="warn">The module's interfaces are too large to list in full.</p>}
      <span class="grow" />
      {added > 0 && (
        <p class="object-name muted">
          <Added /> {plural(added, "variable")} added by the link
        </p>
      )}
    </div>
  );
}
