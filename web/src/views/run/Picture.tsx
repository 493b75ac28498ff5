/** A fragment entry point on a canvas. */
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { whenAnswered } from "../../engine/answers";
import { usePart } from "../../state/store";
import { gpuPart, painter, type DrawPlan } from "./gpu";

interface Props {
  plan: DrawPlan;
  /** The canvas's width and height, in its own pixels. */
  size: number;
  isPlaying?: boolean;
  onFailure: (error: Error) => void;
}

export function Picture({ plan, size, isPlaying = false, onFailure }: Props): JSX.Element {
  const gpu = usePart(gpuPart);
  const canvas = useRef<HTMLCanvasElement>(null);
  const seconds = useRef(0);
  const [drawn, setDrawn] = useState<DrawPlan>();
  const show = async (isWanted: () => boolean): Promise<void> => {
    const device = await gpu();
    if (!isWanted()) return;
    const paint = await painter(device, plan, canvas.current!);
    const start = performance.now() - 1000 * seconds.current;
    while (isWanted()) {
      await paint(seconds.current);
      setDrawn(plan);
      if (!isPlaying) return;
      seconds.current = ((await new Promise<number>(requestAnimationFrame)) - start) / 1000;
    }
  };
  useLayoutEffect(() => whenAnswered(show, () => {}, onFailure), [plan, isPlaying]);
  return (
    <canvas
      ref={canvas}
      class="picture"
      width={size}
      height={size}
      role="img"
      aria-label="What the fragment shader draws"
      data-drawn={drawn === plan}
    />
  );
}
