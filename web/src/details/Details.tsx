import "./Details.css";
import { signal } from "@preact/signals";
import { ArrowLeft, BookOpen, GitCompareArrows, X } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import type { Focus, Reference, Spot } from "#core";
import { Tokens, Words } from "../listing/Instruction";
import { usePart, useStore, type Store } from "../state/store";
import { Badge } from "../ui/Badge";
import { IconButton, Segmented } from "../ui/controls";
import { count, plural, size } from "../ui/format";
import { lazy } from "../ui/lazy";
import { SpotName } from "../ui/ProblemCard";
import { Paragraph, Prose } from "../ui/Prose";
import { useQuery } from "../ui/useAnswer";

const Graph = lazy(() => import("../ui/Graph"));

type Page = "link" | "uses" | "needs" | "words";

function detailsPart({ selection }: Store) {
  /** The ID that later selections are compared with. */
  const pinned = signal<{ label: string; target: Spot }>();
  selection.chosen.subscribe((now) => now ?? (pinned.value = undefined));
  return { page: signal<Page>("link"), pinned };
}

/** What is known of the selection. */
export function Details({ focus, height }: { focus: Focus; height: string }): JSX.Element {
  const { selection } = useStore();
  const { page } = usePart(detailsPart);
  const { at, tokens, uses, words, specification } = focus;
  const turnTo = (chosen: Page): void => void (page.value = chosen);
  const pages: [Page, string][] = [
    ["link", "In the link"],
    ["uses", `Uses (${count(uses.total)})`],
    ["needs", "Dependencies"],
    ["words", "Encoding"],
  ];
  return (
    <section class="details column" style={{ flexBasis: height }} aria-label="Selection">
      <div class="details-head">
        <IconButton icon={ArrowLeft} title="Back" onClick={() => history.back()} />
        <code class="grow details-text">
          <Tokens tokens={tokens} object={at.object} focusable />
        </code>
        {specification && (
          <a class="button icon" href={specification} target="_blank" rel="noreferrer" title="In the specification">
            <BookOpen />
          </a>
        )}
        <IconButton icon={X} title="Clear the selection" onClick={() => selection.select(undefined)} />
      </div>
      <div class="toolbar">
        <Segmented label="About the selection" choices={pages} value={page.value} onChange={turnTo} />
        <span class="grow" />
        {focus.output?.id !== undefined && <CompareButton label={focus.label} target={focus.output} />}
      </div>
      <div class="scroll" tabIndex={0} role="group" aria-label={pages.find(([name]) => name === page.value)![1]}>
        {page.value === "link" && <InTheLink focus={focus} />}
        {page.value === "uses" && <Uses uses={uses} />}
        {page.value === "needs" && <Dependencies at={at} />}
        {page.value === "words" && (
          <div class="details-words mono">
            <Words words={words} />
          </div>
        )}
      </div>
    </section>
  );
}

function CompareButton({ label, target }: { label: string; target: Spot }): JSX.Element {
  const { page, pinned } = usePart(detailsPart);
  const toggle = (): void => {
    pinned.value = pinned.value ? undefined : { label, target };
    page.value = "link";
  };
  return (
    <button
      class="button wide-only"
      aria-pressed={!!pinned.value}
      title="Ask why this and another ID did not merge"
      onClick={toggle}
    >
      <GitCompareArrows />
      Compare
    </button>
  );
}

function Part({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="part" role="group" aria-label={title}>
      <h2 class="heading">{title}</h2>
      {children}
    </div>
  );
}

function InTheLink({ focus }: { focus: Focus }): JSX.Element {
  const { selection } = useStore();
  const { pinned } = usePart(detailsPart);
  const { fate, explanation, saved, why_kept, look_alikes, source, output } = focus;
  const { rows: members, total: copies } = focus.members;
  const title = copies > 1 ? `${count(copies)} input IDs folded into one` : fate === "dropped" ? "Dropped" : "Origin";
  const places = members.length > 0 ? members : source ? [{ spot: source, label: "" }] : [];
  return (
    <div class="parts">
      {pinned.value && output && <Comparison output={output} />}
      <Part title={title}>
        <ul>
          {places.map(({ spot, label }, index) => (
            <li key={index}>
              <button class="entry" onClick={() => selection.goToSource(spot)}>
                <SpotName spot={spot} />
                <code class="clip token-result">{label}</code>
              </button>
            </li>
          ))}
        </ul>
        {copies > members.length && <p class="muted">and {count(copies - members.length)} more</p>}
        <p>
          <Prose text={explanation} /> {saved > 0 && <span class="muted">That saves {size(saved)}.</span>}
        </p>
      </Part>
      {look_alikes.length > 0 && (
        <Part title="Why not merged">
          {look_alikes.map(({ other, reason }, index) => (
            <div key={index}>
              <Entry reference={other} />
              <Paragraph text={reason} />
            </div>
          ))}
        </Part>
      )}
      {why_kept && (
        <Part title="Why kept">
          <Paragraph text={why_kept.root} />
          <ol class="path">
            {why_kept.path.map((step, index) => (
              <li key={index}>
                {index === 1 && why_kept.skipped > 0 && <p class="muted">{plural(why_kept.skipped, "step")} later</p>}
                <Entry reference={step} />
              </li>
            ))}
          </ol>
        </Part>
      )}
    </div>
  );
}

function Comparison({ output }: { output: Spot }): JSX.Element {
  const { pinned } = usePart(detailsPart);
  const { label, target } = pinned.value!;
  const reason = useQuery((session) => session.difference(output, target), [output, target]);
  const text = output.id === target.id ? "Select another ID to see why the two did not merge." : reason;
  return (
    <Part title={`Compared with ${label}`}>
      <Paragraph text={text ?? ""} />
    </Part>
  );
}

function Entry({ reference: { target, label, what, origin } }: { reference: Reference }): JSX.Element {
  const { selection } = useStore();
  return (
    <button class="entry" onClick={() => selection.select(target)}>
      {origin !== undefined && <Badge object={origin} />}
      {label && <code class="clip token-result">{label}</code>}
      <code class="clip muted grow">{what}</code>
    </button>
  );
}

function Uses({ uses: { rows, total } }: { uses: Focus["uses"] }): JSX.Element {
  if (total === 0) return <p class="empty">Nothing refers to it.</p>;
  return (
    <ul class="part uses">
      {rows.map((use, index) => (
        <li key={index}>
          <Entry reference={use} />
        </li>
      ))}
      {total > rows.length && (
        <li class="muted">and {count(total - rows.length)} more: search for its ID to step through them all</li>
      )}
    </ul>
  );
}

function Dependencies({ at }: { at: Spot }): JSX.Element | null {
  const graph = useQuery((session) => session.dependencies(at), [at]);
  if (!graph) return null;
  return (
    <>
      <Graph graph={graph} label="What it refers to" />
      {graph.omitted > 0 && (
        <p class="part muted">The nearest {graph.nodes.length} are drawn. Select one to go on from there.</p>
      )}
    </>
  );
}
