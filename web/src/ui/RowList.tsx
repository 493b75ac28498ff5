import "./RowList.css";
import type { Remote } from "comlink";
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Excerpt, Session } from "#core";
import { classes } from "./format";
import { useQuery } from "./useAnswer";
import { useWindow } from "./useWindow";

interface Props<Row> {
  label: string;
  class?: string;
  rowHeight: number;
  rowClass?: (row: Row) => string | undefined;
  fetch: (session: Remote<Session>, start: number, count: number) => Promise<Excerpt<Row>>;
  /** What `fetch` depends on. */
  keys: unknown[];
  /** A new value scrolls its row into sight. */
  reveal?: { row: number };
  isSelected: (row: Row) => boolean;
  /** `passing` when an arrow key only moved onto the row. */
  onPick: (row: Row, passing: boolean) => void;
  /** For the keys that the list has no use for. */
  onKey?: (row: Row, key: string) => void;
  empty: string;
  children: (row: Row) => ComponentChildren;
}

/** Gives a row that is as it was the same elements again, which Preact then skips. */
function useFaces<Row>(
  rows: Row[] | undefined,
  draw: (row: Row) => ComponentChildren,
  keys: unknown[],
): ComponentChildren[] {
  const known = useMemo(() => ({ faces: new Map<string, ComponentChildren>() }), keys);
  return useMemo(() => {
    const drawn = (rows ?? []).map((row): [string, ComponentChildren] => {
      const spelled = JSON.stringify(row);
      return [spelled, known.faces.get(spelled) ?? draw(row)];
    });
    known.faces = new Map(drawn);
    return drawn.map(([, face]) => face);
  }, [rows]);
}

/** A list of any length, of which only the rows in sight are fetched from the worker and drawn. */
export function RowList<Row>(props: Props<Row>): JSX.Element {
  const { label, rowHeight, fetch, keys, reveal, isSelected, onPick, onKey, children } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [total, setTotal] = useState(0);
  const [cursor, setCursor] = useState(0);
  const isPickDue = useRef(false);
  const sight = useWindow(scroller, total, rowHeight);
  // Until the list has a height, only its length is asked for.
  const [start, count] = [sight.start, sight.visible > 0 ? sight.count : 0];
  const page = useQuery(
    async (session) => ({ ...(await fetch(session, start, count)), start }),
    [start, count, ...keys],
  );
  const faces = useFaces(page?.rows, children, keys);
  const atCursor = page?.rows[cursor - page.start];

  useLayoutEffect(() => setTotal(page?.total ?? 0), [page]);
  useLayoutEffect(() => {
    if (!reveal || reveal.row >= total) return;
    sight.reveal(reveal.row);
    setCursor(reveal.row);
  }, [reveal, reveal && reveal.row < total, sight.visible]);
  useLayoutEffect(() => {
    if (!isPickDue.current || !atCursor) return;
    isPickDue.current = false;
    onPick(atCursor, true);
  }, [cursor, atCursor]);

  const press = (event: KeyboardEvent): void => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: sight.visible - 1,
      PageUp: 1 - sight.visible,
      Home: -total,
      End: total,
    };
    const step = steps[event.key];
    if (step !== undefined) {
      event.preventDefault();
      const next = Math.max(0, Math.min(total - 1, cursor + step));
      isPickDue.current = next !== cursor;
      setCursor(next);
      sight.reveal(next);
    } else if (atCursor && event.key === "Enter") onPick(atCursor, false);
    else if (atCursor) onKey?.(atCursor, event.key);
  };

  return (
    <div class="column">
      {page?.total === 0 && <p class="empty">{props.empty}</p>}
      <div
        ref={scroller}
        class={classes("row-list", props.class)}
        hidden={page?.total === 0}
        role="listbox"
        tabIndex={0}
        aria-label={label}
        aria-busy={!page}
        aria-activedescendant={atCursor && `${id}-${cursor}`}
        onKeyDown={press}
      >
        <div class="row-list-length" style={{ height: `${sight.height}px` }}>
          <div
            style={{ transform: `translateY(${sight.topOf(page?.start ?? 0)}px)`, "--row-height": `${rowHeight}px` }}
          >
            {page?.rows.map((row, index) => {
              const number = page.start + index;
              const pick = (): void => {
                setCursor(number);
                onPick(row, false);
              };
              return (
                <div
                  key={number}
                  id={`${id}-${number}`}
                  class={classes("row", props.rowClass?.(row), number === cursor && "cursor")}
                  role="option"
                  aria-selected={isSelected(row)}
                  aria-posinset={number + 1}
                  aria-setsize={page.total}
                  onClick={pick}
                >
                  {faces[index]}
                </div>
              );
            })}
          </div>
        </div>
      </div>
    </div>
  );
}
