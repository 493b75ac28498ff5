import { CircleX, Unlink } from "lucide-preact";
import type { JSX, TargetedKeyboardEvent } from "preact";
import { useRef } from "preact/hooks";
import { Details } from "../details/Details";
import { viewOf, VIEWS } from "../registry";
import { useStore } from "../state/store";
import { classes, plural } from "../ui/format";
import { Nothing } from "../ui/Prose";
import { Splitter } from "../ui/Splitter";

export function ResultPane(): JSX.Element {
  const result = useStore().link.summary.value;
  return (
    <section class="result-pane column" aria-label="Result">
      <h2 class="unseen">Result</h2>
      <div class="tab-bar">
        <Tabs />
        {result?.output && !result.ok && <span class="chip bad">Last good result</span>}
      </div>
      <Failure />
      <OpenView />
      <Drawer />
    </section>
  );
}

function Tabs(): JSX.Element {
  const { selection } = useStore();
  const current = viewOf(selection.view.value);
  const moveAmongTabs = ({ key, currentTarget }: TargetedKeyboardEvent<HTMLElement>): void => {
    const at = VIEWS.indexOf(viewOf(selection.view.value));
    const to = { ArrowLeft: at - 1 + VIEWS.length, ArrowRight: at + 1, Home: 0, End: VIEWS.length - 1 }[key];
    if (to === undefined) return;
    selection.showView(VIEWS[to % VIEWS.length]!.id);
    (currentTarget.children[to % VIEWS.length] as HTMLElement).focus();
  };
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
          onClick={() => selection.showView(id)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}

function Failure(): JSX.Element | null {
  const { link, selection } = useStore();
  const result = link.summary.value;
  if (link.halted.value) {
    return (
      <div class="banner caution" role="alert">
        <p>{link.halted.value} Your inputs are intact.</p>
        <button class="button outlined" onClick={() => link.resume()}>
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
      <button class="button outlined narrow-only" onClick={() => (selection.pane.value = "inputs")}>
        Show
      </button>
    </div>
  );
}

function OpenView(): JSX.Element {
  const { link, selection } = useStore();
  const { id, component: Component, showsFailure } = viewOf(selection.view.value);
  const result = link.summary.value;
  const lacks =
    result?.linked === 0
      ? "Nothing to link yet. Type, paste or drop some SPIR-V."
      : !showsFailure && !result?.output && "This view needs a link that succeeds.";
  return (
    <div
      id="view"
      class={classes("view column", !showsFailure && !result?.ok && "stale")}
      role="tabpanel"
      aria-labelledby={`tab-${id}`}
    >
      {result && (lacks ? <Nothing icon={Unlink} text={lacks} /> : <Component />)}
    </div>
  );
}

function Drawer(): JSX.Element | null {
  const { selection, preferences } = useStore();
  // It stays open while the cursor passes over comments and half-typed lines, so that the view does not jump.
  const isOpen = useRef(false);
  isOpen.current = !!selection.focus.value || (isOpen.current && !!selection.chosen.value?.byCursor);
  if (!isOpen.current) return null;
  const height = `${100 - preferences.detailsAt.value}%`;
  return (
    <>
      <Splitter label="Height of the view" orientation="horizontal" position={preferences.detailsAt} />
      {selection.focus.value ? (
        <Details focus={selection.focus.value} height={height} />
      ) : (
        <p class="details empty" style={{ flexBasis: height }}>
          No instruction is at the cursor.
        </p>
      )}
    </>
  );
}
