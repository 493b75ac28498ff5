/** naga's verdicts. A panic or a hang in naga ends its worker, so those can only be seen from outside. */
import type { EntryName, Placed } from "#check";
import type { CheckerClient, Subject } from "./client";

export interface Stop {
  entry: EntryName;
  reason: string;
}

export type Judged = Placed & { stop?: Stop };

/** With more entry points than this, they are judged this many at a time. */
const BATCH = 32;

/** Which of several entry points stopped naga is not known, so only a single one can be shrunk. */
function stopped(entries: EntryName[], failure: string): Judged[] {
  const isAlone = entries.length === 1;
  const reason = `naga stopped${isAlone ? "" : ` on one of ${entries.length} entry points`}: ${failure}`;
  return entries.map((entry) => ({
    judgement: { entry_point: entry.name, stage: entry.stage, verdict: "unsupported", reason, notes: [] },
    stop: isAlone ? { entry, reason: failure } : undefined,
  }));
}

/** The verdicts on `entries`, a few at a time. Told the time spent, Rust ends the work at the module's limit. */
export async function* judgeAll(
  client: CheckerClient,
  subject: Subject,
  entries: EntryName[],
  isWanted: () => boolean,
): AsyncGenerator<Judged[]> {
  let spent = 0;
  let singlyUntil = entries.length > BATCH ? 0 : entries.length;
  for (let start = 0; start < entries.length;) {
    const some = entries.slice(start, start + (start < singlyUntil ? 1 : BATCH));
    const attempt = await client.ask(subject, (checker) => checker.judge(start, some.length, spent), isWanted);
    if (!attempt || !isWanted()) return;
    spent += attempt.seconds;
    if (!attempt.answer && some.length > 1 && spent < client.nagaSeconds) {
      // There is time to find the culprit.
      singlyUntil = start + some.length;
      continue;
    }
    yield attempt.answer ?? stopped(some, attempt.failure!);
    start += some.length;
  }
}

/** Other inputs give naga's handles other numbers. */
const withoutNumbers = (reason: string): string => reason.replaceAll(/\d+/g, "");

/** Whether naga stops in the same way on another link. */
export async function stopsAgain(client: CheckerClient, stop: Stop, link: Uint8Array<ArrayBuffer>): Promise<boolean> {
  const subject = { inputs: [], handover: { take: async () => link }, hasScalarLayout: false };
  const entries = (await client.check(subject))!.entry_points;
  const index = entries.findIndex(({ name, stage }) => name === stop.entry.name && stage === stop.entry.stage);
  if (index < 0) return false;
  const { failure } = (await client.ask(subject, (checker) => checker.judge(index, 1, 0)))!;
  return failure !== undefined && withoutNumbers(failure) === withoutNumbers(stop.reason);
}
