import { ChevronDown, ChevronUp } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useStore } from "../state/store";
import { Filter, IconButton } from "../ui/controls";
import { count } from "../ui/format";
import { useQuery } from "../ui/useAnswer";

/** Finds instructions by name, ID, opcode or word offset, and selects one after the other. */
export function Search({ object, label }: { object: number | undefined; label: string }): JSX.Element {
  const { selection } = useStore();
  const [wanted, setWanted] = useState({ text: "", step: 0 });
  const { text, step } = wanted;
  const found = useQuery(
    async (session) => (text ? { ...(await session.search(object, text, step)), wanted } : undefined),
    [object, wanted],
  );
  const followed = useRef<unknown>(undefined);
  useLayoutEffect(() => {
    if (found?.offset === undefined || followed.current === found.wanted) return;
    followed.current = found.wanted;
    selection.select({ object, offset: found.offset }, true);
  }, [found]);
  const go = (by: number): void => setWanted({ text, step: step + by });
  const start = (typed: string): void => setWanted({ text: typed.trim(), step: 0 });
  const press = ({ key, shiftKey }: KeyboardEvent): void => void (key === "Enter" && go(shiftKey ? -1 : 1));
  return (
    <Filter label={label} placeholder="Name, %id, opcode or @word" onInput={start} onKeyDown={press}>
      {text && found && (
        <>
          <output class="muted figures">
            {found.total ? `${count(found.index + 1)} of ${count(found.total)}` : "No match"}
          </output>
          <IconButton icon={ChevronUp} title="Previous match" disabled={found.total < 2} onClick={() => go(-1)} />
          <IconButton icon={ChevronDown} title="Next match" disabled={found.total < 2} onClick={() => go(1)} />
        </>
      )}
    </Filter>
  );
}
