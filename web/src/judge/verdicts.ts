/** Keeps the checks and naga's verdicts in step with the link. Importing this starts them. */
import { computed, effect, signal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Checks } from "#check";
import { summary } from "../engine/client";
import { answered, linker } from "../engine/link";
import { preference } from "../state/preferences";
import { laterProblems } from "../state/problems";
import { CheckerClient, type Question, type Subject } from "./client";
import { judgeAll, type Judged } from "./naga";

export interface Verdicts {
  subject: Subject;
  checks: Checks;
  /** For the first of `checks.entry_points`, as far as naga has come. */
  judged: Judged[];
}

const client = new CheckerClient();

/** A feature of the visitor's device, so it is kept apart from the link's options. */
export const hasScalarLayout = preference("scalar-layout", false);

const linked = computed(() => {
  const result = summary.value;
  if (!result) return undefined;
  const take = () => linker.call((service) => service.handover(result.revision));
  return { inputs: [...new Set(result.sources.slice(0, result.linked))], handover: { take } };
});
const subject = computed<Subject | undefined>(
  () => linked.value && { ...linked.value, hasScalarLayout: hasScalarLayout.value },
);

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

function publish(known: Verdicts): void {
  const { in_inputs, in_result, in_interfaces } = known.checks;
  const structural = [...in_inputs.rows, ...in_result.rows];
  const rejections = known.judged.flatMap(({ problem }) => (problem?.severity === "error" ? problem : []));
  verdicts.value = known;
  if (known.checks.is_linked) lastLinked.value = known;
  laterProblems.value = [...structural, ...(structural.length > 0 ? [] : rejections), ...in_interfaces.rows];
}

async function follow(about: Subject): Promise<void> {
  const isWanted = (): boolean => subject.peek() === about;
  // Checking at the same time would take a core from the views.
  await answered;
  try {
    const checks = await client.check(about, isWanted);
    if (!checks || !isWanted()) return;
    let judged: Judged[] = [];
    publish({ subject: about, checks, judged });
    for await (const more of judgeAll(client, about, checks.entry_points, isWanted)) {
      judged = judged.concat(more);
      publish({ subject: about, checks, judged });
    }
  } catch (error) {
    if (isWanted()) breakdown.value = (error as Error).message;
  }
}

effect(() => {
  breakdown.value = undefined;
  laterProblems.value = [];
  if (subject.value) void follow(subject.value);
});

export async function ask<T>(about: Subject, question: Question<T>, isWanted: () => boolean): Promise<T | undefined> {
  const attempt = await client.ask(about, question, isWanted);
  if (attempt?.failure !== undefined) throw new Error(attempt.failure);
  return attempt?.answer;
}

export interface Unavailable {
  kind: "unavailable";
  reason: string;
}

/** Asks about the last good link, again after each link and when `keys` change. The last answer stays meanwhile. */
export function useChecker<T>(question: Question<T> | undefined, keys: unknown[]): T | Unavailable | undefined {
  const [answer, setAnswer] = useState<T | Unavailable>();
  const about = lastLinked.value?.subject;
  useLayoutEffect(() => {
    if (!about || !question) return setAnswer(undefined);
    let isWanted = true;
    void ask(about, question, () => isWanted)
      .catch((error: Error): Unavailable => ({
        kind: "unavailable",
        reason: `the worker was stopped: ${error.message}`,
      }))
      .then((found) => isWanted && setAnswer(found));
    return () => void (isWanted = false);
  }, [about, ...keys]);
  return answer;
}
