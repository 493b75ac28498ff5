import "./verdict.css";
import type { JSX, RenderableProps } from "preact";
import { useState } from "preact/hooks";
import type { EntryName, Excerpt, Problem } from "#check";
import { Field } from "../../inputs/Options";
import type { Judged } from "../../judge/naga";
import { useJudge, type Verdicts } from "../../judge/verdicts";
import { ShrinkButton } from "../../share/Shrink";
import { useStore } from "../../state/store";
import { ObjectName } from "../../ui/Badge";
import { classes, count } from "../../ui/format";
import { ProblemCards, SpotName } from "../../ui/ProblemCard";
import { Prose } from "../../ui/Prose";
import { useQuery } from "../../ui/useAnswer";
import { EntryTitle } from "../EntryPicker";
import { Notes, Waiting } from "../Remarks";
import { ICONS, ofInputs, ofInterfaces, ofNaga, ofResult, TONES, type Outcome } from "./outcome";

const STEP = 50;
const MAX_NAMED = 12;
const STAGES = {
  Inputs: "Each object by itself, before the link",
  "Linked module": "Its structure, types and control flow",
  naga: "A second opinion on each entry point. Unsupported means neither valid nor invalid",
  Interfaces: "Locations and descriptors, within and between stages",
};

export default function VerdictView(): JSX.Element {
  const { verdicts, breakdown, isChecking } = useJudge();
  const known = verdicts.value;
  if (!known || breakdown.value) return <Waiting />;
  const { invalid_inputs, in_inputs, in_result, in_interfaces } = known.checks;
  return (
    <>
      <Rules />
      <div class="scroll" tabIndex={0} role="group" aria-label="Verdict" aria-busy={isChecking.value}>
        <ol class="verdict">
          <Stage title="Inputs" outcome={ofInputs(known)}>
            {invalid_inputs.length > 0 && (
              <p class="invalid-inputs">
                {invalid_inputs.slice(0, MAX_NAMED).map((object) => (
                  <ObjectName key={object} object={object} />
                ))}
                {invalid_inputs.length > MAX_NAMED && `and ${count(invalid_inputs.length - MAX_NAMED)} more`}
              </p>
            )}
            <Problems list={in_inputs} />
          </Stage>
          <Stage title="Linked module" outcome={ofResult(known)}>
            <Problems list={in_result} />
          </Stage>
          <Stage
            title="naga"

            outcome={ofNaga(known)}
          >
            <Judgements known={known} />
          </Stage>
          <Stage
            title="Interfaces"

            outcome={ofInterfaces(known)}
          >
            <Problems list={in_interfaces} />
          </Stage>
        </ol>
      </div>
    </>
  );
}

function Rules(): JSX.Element {
  const { work, preferences } = useStore();
  const { hasScalarLayout } = preferences;
  const spec = useQuery((session) => session.flags())?.find(({ name }) => name === "target-env");
  const hasTarget = work.flags.value.some((flag) => flag.startsWith("--target-env="));
  const toggle = (): void => void (hasScalarLayout.value = !hasScalarLayout.value);
  return (
    <div class="toolbar rules">
      <label>
        <span class="muted">Check by the rules of</span>
        {spec && <Field spec={spec} unset="SPIR-V alone" />}
      </label>
      {hasTarget && (
        <label title="As on a device with Vulkan's scalarBlockLayout">
          <input type="checkbox" checked={hasScalarLayout.value} onChange={toggle} />
          Scalar block layout
        </label>
      )}
    </div>
  );
}

function Stage({
  title,
  outcome,
  children,
}: RenderableProps<{ title: keyof typeof STAGES; outcome: Outcome }>): JSX.Element {
  const Icon = ICONS[outcome.tone];
  return (
    <li class="verdict-stage" data-tone={outcome.tone} aria-label={title}>
      <span class={classes("verdict-mark", outcome.tone)}>
        <Icon />
      </span>
      <div>
        <header>
          <h2>{title}</h2>
          <b class={outcome.tone}>{outcome.text}</b>
        </header>
        <p class="muted">{STAGES[title]}</p>
        {children}
      </div>
    </li>
  );
}

function Problems({ list }: { list: Excerpt<Problem> }): JSX.Element | null {
  if (list.total === 0) return null;
  return (
    <div class="verdict-list">
      <ProblemCards list={list} />
    </div>
  );
}

function Judgements({ known: { checks, judged } }: { known: Verdicts }): JSX.Element | null {
  const [limit, setLimit] = useState(STEP);
  if (judged.length === 0) return null;
  const urgency = (index: number): number =>
    ["rejected", "unsupported", "accepted"].indexOf(judged[index]!.judgement.verdict);
  // In a long list, what needs attention comes first.
  const order =
    judged.length > STEP ? [...judged.keys()].toSorted((a, b) => urgency(a) - urgency(b)) : [...judged.keys()];
  return (
    <div class="verdict-list">
      {order.slice(0, limit).map((index) => (
        <Judgement key={index} entry={checks.entry_points[index]!} placed={judged[index]!} />
      ))}
      {order.length > limit && (
        <button class="judgement link" onClick={() => setLimit(limit + STEP)}>
          Show more of {count(order.length)}
        </button>
      )}
    </div>
  );
}

function Judgement({ entry, placed: { judgement, problem, stop } }: { entry: EntryName; placed: Judged }): JSX.Element {
  const { selection } = useStore();
  const { verdict, reason, notes } = judgement;
  const mention = problem?.mentions[0];
  return (
    <div class="judgement" data-naga={verdict}>
      <div class="judgement-head">
        <button
          class="clip"
          title="Go to the entry point"
          onClick={() => selection.goToSource({ offset: entry.offset })}
        >
          <EntryTitle entry={entry} />
        </button>
        <span class={classes("chip", TONES[verdict])}>{verdict}</span>
      </div>
      {reason && (
        <p>
          <Prose text={reason} /> {(problem ?? stop) && <ShrinkButton problem={problem ?? { message: reason, stop }} />}
        </p>
      )}
      {mention && (
        <button class="mention" onClick={() => selection.goToSource(mention.spot)}>
          <SpotName spot={mention.spot} />
          <code class="clip muted">{mention.excerpt}</code>
        </button>
      )}
      <Notes notes={notes} />
    </div>
  );
}
