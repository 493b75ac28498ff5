import { useState } from "preact/hooks";
import type { RunPlan } from "#check";
import { useChecker } from "../../judge/verdicts";
import { usePart } from "../../state/store";
import { useAnswer } from "../../ui/useAnswer";
import { gpuPart } from "./gpu";

interface Run {
  /** Undefined until the browser has answered. */
  hasGpu?: boolean;
  plan?: RunPlan;
  /** Makes this plan an unavailable one. */
  fail: (error: Error) => void;
}

/** The plan for entry point number `index`, if there is one. */
export function useRun(index: number | undefined): Run {
  const gpu = usePart(gpuPart);
  const hasGpu = useAnswer(() => gpu().then(Boolean, () => false), []);
  const [failure, setFailure] = useState<{ of?: RunPlan; reason: string }>();
  const plan = useChecker<RunPlan>(index === undefined ? undefined : (checker) => checker.run_plan(index), [index]);
  const hasFailed = failure && failure.of === plan;
  return {
    hasGpu,
    plan: hasFailed ? { kind: "unavailable", reason: `WebGPU refused it: ${failure.reason.split("\n")[0]}` } : plan,
    fail: ({ message }) => setFailure({ of: plan, reason: message }),
  };
}
