import { CircleX, Unlink } from "lucide-preact";
import type { JSX, TargetedKeyboardEvent } from "preact";
import { useRef } from "preact/hooks";
import { Details } from "../details/Details";
import { halted, resume, summary } from "../engine/link";
import { VIEWS, type View } from "../registry";
import { preference } from "../state/preferences";
import { focus, pane, selection, showView, view } from "../state/selection";
import { classes, plural } from "../ui/format";
import { Splitter } from "../ui/Splitter";

const detailsAt = preference("details", 68);

function currentView(): View {
  return VIEWS.find(({ id }) => id === view.value) ?? VIEWS[0];
}

export function ResultPane(): JSX.Element {
  return (
    <section class="result-pane column" aria-label="Result">
      <h2 class="unseen">Result</h2>
      <div class="tab-bar">
        <Tabs />
        {summary.value?.output && !summary.value.ok && <span class="chip bad">Last good result</span>}
      </div>
      <Failure />
      <OpenView />
      <Drawer />
    </section>
  );
}

function moveAmongTabs({ key, currentTarget }: TargetedKeyboardEvent<HTMLElement>): void {
  const at = VIEWS.indexOf(currentView());
  const to = { ArrowLeft: at - 1 + VIEWS.length, ArrowRight: at + 1, Home: 0, End: VIEWS.length - 1 }[key];
  if (to === undefined) return;
  showView(VIEWS[to % VIEWS.length]!.id);
  (currentTarget.children[to % VIEWS.length] as HTMLElement).focus();
}

function Tabs(): JSX.Element {
  const current = currentView();
  return (
    <div class="tabs" role="tablist" aria-label="Views" onKeyDown={moveAmongTabs}>
      {VIEWS.map(({ id, title }) => (
        <button
          key={id}
          id={`tab-${id}`}
          role="tab"
          aria-selected={id === current.id}
          aria-controls="view"
          tabIndex={id === current.id ? 0 : -1}
          onClick={() => showView(id)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}

function Failure(): JSX.Element | null {
  const result = summary.value;
  if (halted.value) {
    return (
      <div class="banner caution" role="alert">
        <p>{halted.value} Your inputs are intact.</p>
        <button class="button outlined" onClick={resume}>
          Link again
        </button>
      </div>
    );
  }
  // Over a last good result a banner would come and go with each key, and move the view.
  if (!result || result.output || result.linked === 0) return null;
  return (
    <div class="banner failure">
      <CircleX class="bad" />
      <p>
        <b>The link failed</b> with {plural(result.errors, "error")}.
      </p>
      <button class="button outlined narrow-only" onClick={() => (pane.value = "inputs")}>
        Show
      </button>
    </div>
  );
}

function OpenView(): JSX.Element {
  const { id, component: Component, needsOutput } = currentView();
  const result = summary.value;
  const lacks =
    result?.linked === 0
      ? "Nothing to link yet. Type, paste or drop some SPIR-V."
      : needsOutput && !result?.output && "This view needs a link that succeeds.";
  return (
    <div
      id="view"
      class={classes("view column", needsOutput && !result?.ok && "stale")}
      role="tabpanel"
      aria-labelledby={`tab-${id}`}
    >
      {result && !lacks && <Component />}
      {result && lacks && (
        <div class="empty">
          <Unlink />
          <p>{lacks}</p>
        </div>
      )}
    </div>
  );
}

function Drawer(): JSX.Element | null {
  // It stays open while the cursor passes over comments and half-typed lines, so that the view does not jump.
  const isOpen = useRef(false);
  isOpen.current = !!focus.value || (isOpen.current && !!selection.value?.byCursor);
  if (!isOpen.current) return null;
  const height = `${100 - detailsAt.value}%`;
  return (
    <>
      <Splitter label="Height of the view" orientation="horizontal" position={detailsAt} />
      {focus.value ? (
        <Details focus={focus.value} height={height} />
      ) : (
        <p class="details empty" style={{ flexBasis: height }}>
          No instruction is at the cursor.
        </p>
      )}
    </>
  );
}
