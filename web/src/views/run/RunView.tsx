import "./run.css";
import { CircleSlash, Hourglass, MonitorOff, Pause, Play } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Nothing } from "../../ui/Prose";
import { EntryFrame, useEntries } from "../EntryPicker";
import { Notes } from "../Remarks";
import { useConsent } from "./consent";
import { Numbers } from "./Numbers";
import { Picture } from "./Picture";
import { useRun } from "./useRun";

const SIZE = 768;
const NO_WEBGPU = "This browser offers no WebGPU, so nothing can run here. The other views do not need it.";
const FROM_A_STRANGER = "This shader came with a shared link. It runs on your graphics card only if you say so.";

export default function RunView(): JSX.Element {
  const { index } = useEntries(({ stage }) => stage === "Fragment" || stage === "GLCompute");
  const [mayRun] = useConsent();
  return (
    <EntryFrame index={index} icon={Play}>
      {/* A plan that was made without consent must not outlast it. */}
      <Run key={`${index} ${mayRun}`} index={index} />
    </EntryFrame>
  );
}

function Run({ index }: { index: number }): JSX.Element {
  const [mayRun, allowRunning] = useConsent();
  const { hasGpu, plan, fail } = useRun(index);
  const [isPlaying, setPlaying] = useState(false);
  if (plan?.kind === "unavailable") return <Nothing icon={CircleSlash} text={`It cannot run here: ${plan.reason}.`} />;
  if (hasGpu === false) return <Nothing icon={MonitorOff} text={NO_WEBGPU} />;
  if (!plan || !hasGpu) return <Nothing icon={Hourglass} text="Preparing…" />;
  if (!mayRun) {
    return (
      <Nothing icon={Play} text={FROM_A_STRANGER}>
        <button class="button primary" onClick={allowRunning}>
          Run it
        </button>
      </Nothing>
    );
  }
  const hasTime = plan.kind === "draw" && plan.buffers.some(({ time }) => time.length > 0);
  return (
    <div class="scroll run" tabIndex={0} role="group" aria-label="Result of the run">
      {plan.kind === "draw" ? (
        <div class="easel">
          <Picture plan={plan} size={SIZE} isPlaying={hasTime && isPlaying} onFailure={fail} />
        </div>
      ) : (
        <Numbers plan={plan} onFailure={fail} />
      )}
      {hasTime && (
        <button class="button outlined" onClick={() => setPlaying(!isPlaying)}>
          {isPlaying ? <Pause /> : <Play />} {isPlaying ? "Pause" : "Play"}
        </button>
      )}
      <Notes notes={plan.notes} />
    </div>
  );
}
