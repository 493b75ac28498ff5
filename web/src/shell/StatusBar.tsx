import { computed } from "@preact/signals";
import { CircleCheck, CircleX } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { activity, cancel, halted, summary } from "../engine/link";
import { classes, duration, plural, size } from "../ui/format";
import { Slot } from "./Slot";

/** Work that is over sooner than this never shows, so typing makes nothing flicker. */
const LONG_WORK_MS = 200;

const isWorking = computed(() => activity.value !== undefined);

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
  const result = summary.value;
  if (halted.value) return <p class="status warn">Not linked</p>;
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
  const [isLong, setLong] = useState(false);
  useEffect(() => {
    if (!isWorking.value) return setLong(false);
    const timer = setTimeout(() => setLong(true), LONG_WORK_MS);
    return () => clearTimeout(timer);
  }, [isWorking.value]);
  if (!isLong || !activity.value) return null;
  const { label, progress } = activity.value;
  return (
    <div class="activity">
      {label}
      <progress key={progress === undefined} aria-label={label} value={progress} />
      <button class="button link" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}
