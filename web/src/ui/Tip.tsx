import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

const GAP = 6;

/** Shows the `data-tip` of whatever the pointer is on, without the wait of a `title`. */
export function Tip(): JSX.Element | null {
  const [tip, setTip] = useState<{ text: string; x: number; top: number; bottom: number }>();
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const listening = new AbortController();
    const show = ({ target, clientX: x }: PointerEvent): void => {
      const owner = target instanceof Element ? target.closest<HTMLElement>("[data-tip]") : null;
      if (!owner?.dataset.tip) return setTip(undefined);
      const { top, bottom } = owner.getBoundingClientRect();
      setTip({ text: owner.dataset.tip, x, top, bottom });
    };
    addEventListener("pointerover", show, listening);
    for (const type of ["wheel", "keydown", "click"])
      addEventListener(type, () => setTip(undefined), { signal: listening.signal, passive: true, capture: true });
    return () => listening.abort();
  }, []);
  useLayoutEffect(() => {
    if (!tip || !box.current) return;
    const { offsetWidth: width, offsetHeight: height, style } = box.current;
    style.left = `${Math.max(GAP, Math.min(tip.x - width / 2, innerWidth - width - GAP))}px`;
    style.top = `${tip.top > height + GAP ? tip.top - height - GAP : tip.bottom + GAP}px`;
  }, [tip]);
  return tip ? (
    <div ref={box} class="tip" role="tooltip">
      {tip.text}
    </div>
  ) : null;
}
