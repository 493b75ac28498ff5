import { computed, signal } from "@preact/signals";
import type { Fix, Problem } from "#core";
import { report, session, summary } from "../engine/client";
import { notify } from "./notices";
import { activeKey, flags, inputs, setFlags, setText } from "./workspace";

/** What the checks found after the link, placed in the inputs by `Session.locate`. The editor underlines these too. */
export const laterProblems = signal<Problem[]>([]);

export const allProblems = computed(() => [...(summary.value?.problems ?? []), ...laterProblems.value]);

export async function applyFix({ flag, edit }: Fix): Promise<void> {
  if (flag) setFlags([...flags.value, flag]);
  const source = edit && summary.value?.sources[edit.object];
  if (!edit || !source) return;
  const text = await session.edited(edit).catch(report);
  if (text === undefined) return;
  if (!inputs.value.includes(source)) return notify({ text: "The text has changed since that fix was offered." });
  setText(source.key, text);
  activeKey.value = source.key;
}
