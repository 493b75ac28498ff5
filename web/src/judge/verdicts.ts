/** Keeps the checks and naga's verdicts in step with the link. */
import { computed, signal } from "@preact/signals";
import type { Checks, Excerpt, Problem } from "#check";
import type { Result } from "../engine/link";
import { usePart, type Store } from "../state/store";
import { sum } from "../ui/format";
import { useAnswer } from "../ui/useAnswer";
import { CheckerClient, type Question, type Subject } from "./client";
import { judgeAll, type Judged } from "./naga";

type ResultSubject = Subject & { result: Result };

export interface Verdicts {
  subject: ResultSubject;
  checks: Checks;
  /** For the first of `checks.entry_points`, as far as naga has come. */
  judged: Judged[];
}

export interface Unavailable {
  kind: "unavailable";
  reason: string;
}

export class Judge {
  /** The latest, which may be about the link before the one on screen. */
  readonly verdicts = signal<Verdicts>();
  /** The last verdicts on a link that succeeded, for views that keep their last good result. */
  readonly lastLinked = signal<Verdicts>();
  /** Why the link on screen could not be checked. */
  readonly breakdown = signal<string>();

  readonly isChecking = computed(() => {
    const known = this.#current.value;
    return !this.breakdown.value && (!known || known.judged.length < known.checks.entry_points.length);
  });

  /** Of the link on screen: its own, and what the checks and naga have found so far. */
  readonly problems = computed<Excerpt<Problem>>(() => {
    const [result, known] = [this.store.link.summary.value, this.#current.value];
    const lists = known ? problemsIn(known) : [];
    if (result) lists.unshift({ rows: result.problems, total: result.errors + result.warnings });
    return { rows: lists.flatMap(({ rows }) => rows), total: sum(lists, ({ total }) => total) };
  });

  readonly #client = new CheckerClient();
  /** One for each link, whatever rules it is then held to. */
  readonly #linked = computed(() => {
    const { summary, worker } = this.store.link;
    const result = summary.value;
    if (!result) return undefined;
    const handover = { take: () => worker.call((service) => service.handover(result.revision)) };
    return { result, handover, inputs: [...new Set(result.sources.slice(0, result.linked))] };
  });
  readonly #subject = computed<ResultSubject | undefined>(() => {
    const linked = this.#linked.value;
    return linked && { ...linked, hasScalarLayout: this.store.preferences.hasScalarLayout.value };
  });
  readonly #current = computed(() => {
    const known = this.verdicts.value;
    return known?.subject === this.#subject.value ? known : undefined;
  });

  constructor(private readonly store: Store) {
    this.#subject.subscribe((subject) => subject && this.#follow(subject));
  }

  /** Rejects with the reason after a panic, or at naga's time limit. */
  async ask<T>(subject: Subject, question: Question<T>, isWanted: () => boolean): Promise<T | undefined> {
    const attempt = await this.#client.ask(subject, question, isWanted);
    if (attempt?.failure !== undefined) throw new Error(attempt.failure);
    return attempt?.answer;
  }

  async #follow(subject: ResultSubject): Promise<void> {
    const isWanted = (): boolean => this.#subject.peek() === subject;
    this.breakdown.value = undefined;
    // The handover would hold up the views' questions, and checking would take a core from them.
    await subject.result.answered;
    try {
      const checks = await this.#client.check(subject, isWanted);
      if (!checks || !isWanted()) return;
      let judged: Judged[] = [];
      this.#publish({ subject, checks, judged });
      for await (const more of judgeAll(this.#client, subject, checks.entry_points, isWanted)) {
        judged = judged.concat(more);
        this.#publish({ subject, checks, judged });
      }
    } catch (error) {
      if (isWanted()) this.breakdown.value = (error as Error).message;
    }
  }

  #publish(known: Verdicts): void {
    this.verdicts.value = known;
    if (known.checks.is_linked) this.lastLinked.value = known;
  }
}

/** naga's rejections count only where the structural checks found nothing, which they would repeat. */
function problemsIn({ checks: { in_inputs, in_result, in_interfaces }, judged }: Verdicts): Excerpt<Problem>[] {
  if (in_inputs.total + in_result.total > 0) return [in_inputs, in_result, in_interfaces];
  const rejected = judged.filter(({ judgement }) => judgement.verdict === "rejected");
  return [{ rows: rejected.flatMap(({ problem }) => problem ?? []), total: rejected.length }, in_interfaces];
}

/** The checks start when this part of the store is first asked for. */
export const judgePart = (store: Store): Judge => new Judge(store);

export function useJudge(): Judge {
  return usePart(judgePart);
}

/** Asks about the last good link, again after each link and when `keys` change. The last answer stays meanwhile. */
export function useChecker<T>(question: Question<T> | undefined, keys: unknown[]): T | Unavailable | undefined {
  const judge = useJudge();
  const subject = judge.lastLinked.value?.subject;
  const ask = async (isWanted: () => boolean): Promise<T | Unavailable | undefined> => {
    try {
      return subject && question && (await judge.ask(subject, question, isWanted));
    } catch (error) {
      return { kind: "unavailable", reason: `the worker was stopped: ${(error as Error).message}` };
    }
  };
  return useAnswer(ask, [subject, ...keys]);
}
