/** A fragment entry point on a canvas. */
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { usePart } from "../../state/store";
import { gpuPart, painter, type DrawPlan } from "./gpu";

interface Props {
  plan: DrawPlan;
  /** The canvas's width and height, in its own pixels. */
  size: number;
  isPlaying?: boolean;
  onFailure: (reason: string) => void;
}

export function Picture({ plan, size, isPlaying = false, onFailure }: Props): JSX.Element {
  const gpu = usePart(gpuPart);
  const canvas = useRef<HTMLCanvasElement>(null);
  const seconds = useRef(0);
  const [drawn, setDrawn] = useState<DrawPlan>();
  useLayoutEffect(() => {
    let isWanted = true;
    const show = async (): Promise<void> => {
      const device = await gpu();
      if (!device) throw new Error("the graphics device is gone");
      if (!isWanted) return;
      const paint = await painter(device, plan, canvas.current!);
      const start = performance.now() - 1000 * seconds.current;
      for (let isDue: boolean = isWanted; isDue; isDue = isWanted && isPlaying) {
        await paint(seconds.current);
        setDrawn(plan);
        if (isPlaying) seconds.current = ((await new Promise<number>(requestAnimationFrame)) - start) / 1000;
      }
    };
    show().catch((error: Error) => isWanted && onFailure(error.message));
    return () => void (isWanted = false);
  }, [plan, isPlaying]);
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
