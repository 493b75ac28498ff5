import "./ProblemCard.css";
import { CircleX, TriangleAlert, Wrench } from "lucide-preact";
import type { JSX } from "preact";
import type { Excerpt, Mention, Problem, Spot } from "#core";
import { ShrinkButton } from "../share/Shrink";
import { applyFix, fixesOf } from "../state/fixes";
import { useStore } from "../state/store";
import { ObjectName } from "./Badge";
import { count } from "./format";
import { Paragraph, Prose } from "./Prose";

/** An input and the line or word in it. */
export function SpotName({ spot }: { spot: Spot }): JSX.Element {
  const where = spot.span ? `line ${spot.span.start.line}` : spot.offset !== undefined && `word ${count(spot.offset)}`;
  return (
    <span class="object-name">
      {spot.object === undefined ? "linked module" : <ObjectName object={spot.object} />}
      {where && <span class="muted figures">{where}</span>}
    </span>
  );
}

function MentionButton({ mention: { spot, message, excerpt } }: { mention: Mention }): JSX.Element {
  const { selection } = useStore();
  return (
    <button class="mention" onClick={() => selection.goToSource(spot)}>
      <span class="mention-head">
        <SpotName spot={spot} /> <Prose text={message} />
      </span>
      {excerpt && <code class="clip muted">{excerpt}</code>}
    </button>
  );
}

/** A card for each problem that is spelled out, and the number of the others. */
export function ProblemCards({ list: { rows, total } }: { list: Excerpt<Problem> }): JSX.Element {
  return (
    <>
      {rows.map((problem, index) => (
        <ProblemCard key={index} problem={problem} />
      ))}
      {total > rows.length && <p class="unlisted-problems muted">and {count(total - rows.length)} more</p>}
    </>
  );
}

/** A diagnostic, with a button for each of its places and fixes. */
function ProblemCard({ problem }: { problem: Problem }): JSX.Element {
  const store = useStore();
  const { severity, message, code, cure, mentions, notes, fix } = problem;
  return (
    <article class="problem" data-code={code}>
      {severity === "error" ? (
        <CircleX class="bad" role="img" aria-label="Error" />
      ) : (
        <TriangleAlert class="warn" role="img" aria-label="Warning" />
      )}
      <div>
        <p class="problem-message">
          <Prose text={message} />{" "}
          <span class="chip" title={cure}>
            {code}
          </span>{" "}
          <ShrinkButton problem={problem} />
        </p>
        {notes.map((note, index) => (
          <Paragraph key={index} class="problem-note" text={note} />
        ))}
        {mentions.map((mention, index) => (
          <MentionButton key={index} mention={mention} />
        ))}
        {notes.length === 0 && !fix && <Paragraph class="problem-note" text={cure} />}
        {fixesOf(problem).map((offered, index) => (
          <button key={index} class="button outlined problem-fix" onClick={() => applyFix(store, offered)}>
            <Wrench />
            <span>
              <Prose text={offered.title} />
            </span>
          </button>
        ))}
      </div>
    </article>
  );
}
