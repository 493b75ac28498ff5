/** The verdict in the status bar, where it is always in sight. */
import "./verdict.css";
import type { JSX } from "preact";
import { useJudge, type Verdicts } from "../../judge/verdicts";
import { useStore } from "../../state/store";
import { classes } from "../../ui/format";
import { ICONS, ofInputs, ofInterfaces, ofNaga, ofResult, type Outcome } from "./outcome";

/** The structural outcome first, then what else there is room for. */
function outcomes(known: Verdicts): Outcome[] {
  const [inputs, result, interfaces, naga] = [ofInputs(known), ofResult(known), ofInterfaces(known), ofNaga(known)];
  const { is_linked, entry_points } = known.checks;
  if (!is_linked) return inputs.tone === "bad" ? [inputs] : [];
  const shown = [inputs.tone === "bad" ? inputs : result];
  if (interfaces.tone === "warn") shown.push(interfaces);
  if (entry_points.length > 0) shown.push({ ...naga, text: `naga: ${naga.text}` });
  return shown;
}

export default function VerdictBadge(): JSX.Element | null {
  const { link, selection } = useStore();
  const { verdicts, breakdown, isChecking } = useJudge();
  const known = verdicts.value;
  const pending: Outcome = { tone: "muted", text: breakdown.value ? "Not checked" : "Checking…" };
  const shown = known && !breakdown.value ? outcomes(known) : [pending];
  if (!link.summary.value?.linked) return null;
  return (
    <button
      class="verdict-badge"
      data-verdict={isChecking.value ? "busy" : "done"}
      hidden={shown.length === 0}
      title="Show the verdict"
      aria-label={shown.map(({ text }) => text).join(", ")}
      onClick={() => selection.showView("verdict")}
    >
      {shown.map(({ tone, text }, index) => {
        const Icon = ICONS[tone];
        return (
          <span key={index} class={classes("status", tone)}>
            <Icon />
            <span class={classes("clip", index > 0 && "wide-only")}>{text}</span>
          </span>
        );
      })}
    </button>
  );
}
