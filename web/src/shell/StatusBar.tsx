import { useComputed } from "@preact/signals";
import { CircleCheck, CircleX } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useStore } from "../state/store";
import { classes, duration, plural, size } from "../ui/format";
import { Slot } from "./Slot";

/** Work that is over sooner than this never shows, so typing makes nothing flicker. */
const LONG_WORK_MS = 200;

export function StatusBar(): JSX.Element {
  return (
    <footer class="status-bar">
      <Outcome />
      <Slot name="statusBar" />
      <span class="grow" />
      <Progress />
    </footer>
  );
}

function Outcome(): JSX.Element {
  const { link } = useStore();
  const result = link.summary.value;
  if (link.halted.value) return <p class="status warn">Not linked</p>;
  if (!result || result.linked === 0) return <p class="status muted">{result ? "Nothing to link" : "Starting"}</p>;
  return (
    <p class="status">
      {result.ok ? <CircleCheck class="good" /> : <CircleX class="bad" />}
      <b class={result.ok ? "good" : "bad"} aria-live="polite">
        {result.ok ? "Linked" : "Link failed"}
      </b>
      <span class={classes("muted figures", result.ok && "wide-only")}>
        {result.ok && result.output
          ? `${plural(result.linked, "object")} → ${size(result.output.bytes)} in ${duration(result.millis)}`
          : plural(result.errors, "error")}
      </span>
      {result.warnings > 0 && <span class="warn">{plural(result.warnings, "warning")}</span>}
    </p>
  );
}

function Progress(): JSX.Element | null {
  const { link } = useStore();
  const isWorking = useComputed(() => link.activity.value !== undefined);
  const [isLong, setLong] = useState(false);
  useEffect(() => {
    if (!isWorking.value) return setLong(false);
    const timer = setTimeout(() => setLong(true), LONG_WORK_MS);
    return () => clearTimeout(timer);
  }, [isWorking.value]);
  if (!isLong || !link.activity.value) return null;
  const { label, progress } = link.activity.value;
  return (
    <div class="activity">
      {label}
      <progress key={progress === undefined} aria-label={label} value={progress} />
      <button class="button link" onClick={() => link.cancel()}>
        Cancel
      </button>
    </div>
  );
}
