/** Which rows of a long list are in sight. Past a browser's tallest element, the scrollbar is scaled. */
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSize } from "./useSize";

const MAX_HEIGHT = 4_000_000;
/** Rows are fetched in whole pages, with one to spare on each side. */
const PAGE = 8;

export interface RowWindow {
  start: number;
  count: number;
  /** How many rows fit. */
  visible: number;
  /** The height of the element that gives the scrollbar its length. */
  height: number;
  /** Where a row stands in that element. */
  topOf: (row: number) => number;
  /** Scrolls until a row is in sight: no further than needed if it is near, else to the upper third. */
  reveal: (row: number) => void;
}

export function useWindow(scroller: RefObject<HTMLElement | null>, total: number, rowHeight: number): RowWindow {
  const viewport = useSize(scroller).height;
  const height = Math.min(total * rowHeight, MAX_HEIGHT);
  const maxTop = Math.max(0, total * rowHeight - viewport);
  const scale = height === MAX_HEIGHT ? maxTop / (height - viewport) : 1;
  /** `top` is in the pixels of the whole list, and finer than a scaled scrollbar can say. */
  const [at, setAt] = useState({ top: 0, scrollTop: 0 });
  const latest = useRef(at);
  const top = Math.min(at.top, maxTop);

  const scrollTo = (wanted: number): void => {
    const clamped = Math.max(0, Math.min(maxTop, wanted));
    scroller.current!.scrollTop = clamped / scale;
    setAt((latest.current = { top: clamped, scrollTop: scroller.current!.scrollTop }));
  };

  useLayoutEffect(() => {
    const element = scroller.current!;
    const follow = (): void => {
      const { scrollTop } = element;
      if (scrollTop === latest.current.scrollTop) return;
      const isAtEnd = scale > 1 && scrollTop >= height - viewport - 1;
      setAt((latest.current = { top: isAtEnd ? maxTop : scrollTop * scale, scrollTop }));
    };
    // Left to the browser, one notch of the wheel would skip rows.
    const wheel = (event: WheelEvent): void => {
      if (event.ctrlKey || event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
      event.preventDefault();
      scrollTo(latest.current.top + event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : rowHeight));
    };
    const listening = new AbortController();
    element.addEventListener("scroll", follow, listening);
    if (scale > 1) element.addEventListener("wheel", wheel, { passive: false, signal: listening.signal });
    if (viewport > 0) scrollTo(latest.current.top);
    return () => listening.abort();
  }, [scale, maxTop]);

  const visible = Math.ceil(viewport / rowHeight);
  return {
    start: Math.max(0, Math.floor(top / rowHeight / PAGE) - 1) * PAGE,
    count: (Math.round(visible / PAGE) + 3) * PAGE,
    visible,
    height,
    topOf: (row) => row * rowHeight + (scale > 1 ? at.scrollTop - top : 0),
    reveal(row) {
      const [above, below] = [
        row * rowHeight - latest.current.top,
        (row + 1) * rowHeight - latest.current.top - viewport,
      ];
      if (above < -rowHeight || below > rowHeight) scrollTo(row * rowHeight - Math.floor(visible / 3) * rowHeight);
      else if (above < 0 || below > 0) scrollTo(latest.current.top + (above < 0 ? above : below));
    },
  };
}
