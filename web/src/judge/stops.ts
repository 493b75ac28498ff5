/** A panic or a hang in naga ends its worker, so it can only be seen from outside. */
import type { EntryName } from "#check";
import type { Contents } from "../state/workspace";
import { ask, check } from "./line";

export interface Stop {
  entry: EntryName;
  reason: string;
}

const always = (): boolean => true;

/** Other inputs give naga's handles other numbers. */
const withoutNumbers = (reason: string): string => reason.replaceAll(/\d+/g, "");

export async function stopsAgain({ entry, reason }: Stop, { inputs, flags }: Required<Contents>): Promise<boolean> {
  const subject = {
    inputs: inputs.map((input, key) => ({ enabled: true, ...input, key })),
    flags,
    hasScalarLayout: false,
  };
  const entries = (await check(subject, always))!.entry_points;
  const index = entries.findIndex(({ name, stage }) => name === entry.name && stage === entry.stage);
  if (index < 0) return false;
  return ask(subject, always, (service) => service.judge(index, 1)).then(
    () => false,
    (error: Error) => withoutNumbers(error.message) === withoutNumbers(reason),
  );
}
