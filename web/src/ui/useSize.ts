import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

export interface Size {
  width: number;
  height: number;
}

/** The content size of an element that stays mounted. */
export function useSize(element: RefObject<Element | null>): Size {
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  useLayoutEffect(() => {
    // A frame later, since drawing at the new size may resize something else that is observed.
    const observer = new ResizeObserver(([entry]) => requestAnimationFrame(() => setSize(entry!.contentRect)));
    observer.observe(element.current!);
    setSize({ width: element.current!.clientWidth, height: element.current!.clientHeight });
    return () => observer.disconnect();
  }, [element]);
  return size;
}
