/** Lines from one stage's outputs to the next one's inputs. */
import "./wires.css";
import { Check, EqualNot, Scissors, X, type LucideIcon } from "lucide-preact";
import type { JSX } from "preact";
import type { Joint, JointLine, Varying, WireState } from "#check";
import { EntryTitle, useEntries } from "../EntryPicker";
import { declaration } from "./LocationGrid";
import { Pick } from "./parts";

const STATES: Record<WireState, [LucideIcon, string]> = {
  matched: [Check, "matches"],
  narrowed: [Scissors, "reads a part"],
  mismatched: [EqualNot, "differs"],
  unwritten: [X, "not written"],
  unread: [X, "not read"],
};

function End({ varying }: { varying: Varying | undefined }): JSX.Element {
  if (!varying) return <span class="wire-end missing" />;
  const place =
    varying.location === undefined ? "" : `${varying.location}${varying.component ? `.${varying.component}` : ""}`;
  return (
    <Pick id={varying.id} class="wire-end" title={varying.builtin ? "Built-in" : `Location ${place}`}>
      <span class="wire-place figures">{place || "•"}</span>
      <code class="clip">{varying.name}</code>
      <span class="cell-type clip">{declaration(varying)}</span>
    </Pick>
  );
}

function Line({ line: { output, input, state } }: { line: JointLine }): JSX.Element {
  const [Icon, words] = STATES[state];
  return (
    <li class="wire-row" data-state={state}>
      <End varying={output} />
      <span class="wire">
        <span class="wire-mark" title={words}>
          <Icon />
          <span class={state === "matched" ? "unseen" : "wire-words"}>{words}</span>
        </span>
      </span>
      <End varying={input} />
    </li>
  );
}

export function Wires({ joint }: { joint: Joint }): JSX.Element | null {
  const { entries, choose } = useEntries();
  const [from, to] = [entries[joint.from], entries[joint.to]];
  if (!from || !to) return null;
  return (
    <div class="joint">
      <div class="wire-row">
        {[from, to].map((entry, side) => (
          <button
            key={side}
            class="stage"
            style={{ gridColumn: 1 + 2 * side }}
            title="Show this entry point"
            onClick={() => choose(entry)}
          >
            <EntryTitle entry={entry} />
          </button>
        ))}
      </div>
      {joint.lines.length === 0 && <p class="muted">Nothing passes between them but built-ins.</p>}
      <ul>
        {joint.lines.map((line, index) => (
          <Line key={index} line={line} />
        ))}
      </ul>
    </div>
  );
}
