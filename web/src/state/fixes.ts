import type { Fix, Problem } from "#core";
import type { Store } from "./store";

export function fixesOf({ fix, other_fix }: Problem): Fix[] {
  return [fix, other_fix].filter((offered) => offered !== undefined);
}

export async function applyFix({ work, link, notices }: Store, { flag, edit }: Fix): Promise<void> {
  if (flag) work.setFlags([...work.flags.value, flag]);
  const source = edit && link.summary.value?.sources[edit.object];
  if (!edit || !source) return;
  const text = await link.ask((session) => session.edited(edit)).catch(notices.report);
  if (text === undefined) return;
  if (!work.inputs.value.includes(source))
    return notices.notify({ text: "The text has changed since that fix was offered." });
  work.setText(source.key, text);
  work.activeKey.value = source.key;
}
