/** The verdicts in a word each. */
import { CircleCheck, CircleHelp, CircleX, TriangleAlert, type LucideIcon } from "lucide-preact";
import type { Verdict } from "#check";
import type { Verdicts } from "../../judge/verdicts";
import { count, plural } from "../../ui/format";

export type Tone = "good" | "warn" | "bad" | "muted";

export interface Outcome {
  tone: Tone;
  text: string;
}

export const ICONS: Record<Tone, LucideIcon> = {
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleX,
  muted: CircleHelp,
};
export const TONES: Record<Verdict, Tone> = { accepted: "good", rejected: "bad", unsupported: "muted" };

export function ofInputs({ checks }: Verdicts): Outcome {
  const invalid = checks.invalid_inputs.length;
  return invalid
    ? { tone: "bad", text: `${plural(invalid, "object")} already invalid` }
    : { tone: "good", text: "No fault found" };
}

export function ofResult({ checks }: Verdicts): Outcome {
  if (!checks.is_linked) return { tone: "muted", text: "Not linked" };
  if (!checks.is_result_invalid) return { tone: "good", text: "No fault found" };
  return { tone: "bad", text: checks.in_result.total > 0 ? "Invalid" : "Invalid, as its inputs are" };
}

export function ofInterfaces({ checks }: Verdicts): Outcome {
  if (!checks.is_linked) return { tone: "muted", text: "Not linked" };
  const found = checks.in_interfaces.total;
  return found ? { tone: "warn", text: plural(found, "finding") } : { tone: "good", text: "No finding" };
}

export function ofNaga({ checks, judged }: Verdicts): Outcome {
  const total = checks.entry_points.length;
  if (total === 0) return { tone: "muted", text: checks.is_linked ? "No entry point" : "Not linked" };
  if (judged.length < total) return { tone: "muted", text: "Judging…" };
  const tally = Map.groupBy(judged, ({ judgement }) => judgement.verdict);
  const present = (["rejected", "unsupported", "accepted"] as const).filter((verdict) => tally.has(verdict));
  const parts = present.map((verdict) => (total === 1 ? verdict : `${count(tally.get(verdict)!.length)} ${verdict}`));
  return { tone: TONES[present[0]!], text: parts.join(", ") };
}
