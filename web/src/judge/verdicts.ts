/** Keeps the checks and naga's verdicts in step with the link. Importing this starts them. */
import { computed, effect, signal } from "@preact/signals";
import type { Remote } from "comlink";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Checks, EntryName, Placed } from "#check";
import { summary } from "../engine/client";
import { currentConnection } from "../engine/link";
import { preference } from "../state/preferences";
import { laterProblems } from "../state/problems";
import { flags } from "../state/workspace";
import { ask, check, type Subject } from "./line";
import type { Stop } from "./stops";
import type { Service } from "./worker";

export type Judged = Placed & { stop?: Stop };

export interface Verdicts {
  subject: Subject;
  checks: Checks;
  /** For the first of `checks.entry_points`, as far as naga has come. */
  judged: Judged[];
}

/** With more entry points than this, they are judged this many at a time. */
const BATCH = 32;
/** Each crash costs a new worker and a new link. */
const MAX_CRASHES = 3;

/** A feature of the visitor's device, so it is kept apart from the link's options. */
export const hasScalarLayout = preference("scalar-layout", false);

const subject = computed<Subject | undefined>(() => {
  const result = summary.value;
  return (
    result && {
      inputs: [...new Set(result.sources.slice(0, result.linked))],
      flags: flags.peek(),
      hasScalarLayout: hasScalarLayout.value,
    }
  );
});

/** The latest, which may be about the link before the one on screen. */
export const verdicts = signal<Verdicts>();
/** Why the link on screen could not be checked. */
export const breakdown = signal<string>();
/** The last verdicts on a link that succeeded, for views that keep their last good result. */
export const lastLinked = signal<Verdicts>();

export const isChecking = computed(() => {
  const known = verdicts.value;
  if (breakdown.value) return false;
  return !known || known.subject !== subject.value || known.judged.length < known.checks.entry_points.length;
});

function unjudged({ name, stage }: EntryName, reason: string): Placed {
  return { judgement: { entry_point: name, stage, verdict: "unsupported", reason, notes: [] } };
}

function publish(known: Verdicts): void {
  const { in_inputs, in_result, in_interfaces } = known.checks;
  const structural = [...in_inputs.rows, ...in_result.rows];
  const rejections = known.judged.flatMap(({ problem }) => (problem?.severity === "error" ? problem : []));
  verdicts.value = known;
  if (known.checks.is_linked) lastLinked.value = known;
  laterProblems.value = [
    ...structural,
    ...(structural.length > 0 ? [] : rejections.slice(0, BATCH)),
    ...in_interfaces.rows,
  ];
}

async function judge(about: Subject, checks: Checks, isWanted: () => boolean): Promise<void> {
  const entries = checks.entry_points;
  let judged: Judged[] = [];
  let batch = entries.length > BATCH ? BATCH : 1;
  let crashes = 0;
  while (judged.length < entries.length) {
    const start = judged.length;
    let more: Judged[] | undefined;
    if (crashes === MAX_CRASHES) {
      more = entries
        .slice(start)
        .map((entry) => unjudged(entry, "not tried: naga failed on several other entry points"));
    } else {
      more = await ask(about, isWanted, (service) => service.judge(start, batch)).catch((error: Error) => {
        if (batch > 1) return [];
        crashes++;
        const stop = { entry: entries[start]!, reason: error.message };
        return [{ ...unjudged(stop.entry, `naga stopped: ${stop.reason}`), stop }];
      });
    }
    if (!more || !isWanted()) return;
    // After a failed batch, they go one by one to find the culprit.
    if (more.length === 0) batch = 1;
    judged = judged.concat(more);
    publish({ subject: about, checks, judged });
  }
}

async function follow(about: Subject): Promise<void> {
  const isWanted = (): boolean => subject.peek() === about;
  // Checking at the same time would take a core from the views.
  await currentConnection().idle();
  try {
    const checks = await check(about, isWanted);
    if (!checks || !isWanted()) return;
    publish({ subject: about, checks, judged: [] });
    await judge(about, checks, isWanted);
  } catch (error) {
    if (isWanted()) breakdown.value = (error as Error).message;
  }
}

effect(() => {
  breakdown.value = undefined;
  laterProblems.value = [];
  if (subject.value) void follow(subject.value);
});

export interface Unavailable {
  kind: "unavailable";
  reason: string;
}

/** Asks about the last good link, again after each link and when `keys` change. The last answer stays meanwhile. */
export function useChecker<T>(
  question: ((service: Remote<Service>) => Promise<T>) | undefined,
  keys: unknown[],
): T | Unavailable | undefined {
  const [answer, setAnswer] = useState<T | Unavailable>();
  const about = lastLinked.value?.subject;
  useLayoutEffect(() => {
    if (!about || !question) return setAnswer(undefined);
    let isWanted = true;
    void ask(about, () => isWanted, question)
      .catch((error: Error): Unavailable => ({
        kind: "unavailable",
        reason: `the worker was stopped: ${error.message}`,
      }))
      .then((found) => isWanted && setAnswer(found));
    return () => void (isWanted = false);
  }, [about, ...keys]);
  return answer;
}
