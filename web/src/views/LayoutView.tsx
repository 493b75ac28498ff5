import "./views.css";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Picture } from "#core";
import { Listing } from "../listing/Listing";
import { Slot } from "../shell/Slot";
import { useStore } from "../state/store";
import { Segmented } from "../ui/controls";
import { classes, count, size } from "../ui/format";
import { useQuery } from "../ui/useAnswer";
import { useSize } from "../ui/useSize";
import { roomIn } from "./flow";
import { FlowPicture } from "./FlowPicture";

export function LayoutView(): JSX.Element {
  const { summary, activeObject } = useStore().link;
  const [prefersInput, setPrefersInput] = useState(false);
  const { output, sources, objects } = summary.value!;
  const active = activeObject.value;
  const object = prefersInput || !output ? active : undefined;
  const choices: [boolean, string][] = [
    [false, "Linked"],
    [true, `Input ${sources[active]?.key}`],
  ];
  return (
    <div class="layout column">
      <div class="overview">
        <Figure active={active} />
        <Slot name="besidePicture" />
      </div>
      <Listing
        key={object}
        object={object}
        label={object === undefined ? "Instructions of the linked module" : `Input ${objects[object]?.name} as it is`}
      >
        {output && <Segmented label="Module" choices={choices} value={prefersInput} onChange={setPrefersInput} />}
      </Listing>
    </div>
  );
}

function Figure({ active }: { active: number }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const { width } = useSize(frame);
  const room = roomIn(width);
  const picture = useQuery(async (session) => (room > 0 ? session.picture(room, active) : undefined), [room, active]);
  const { output, ok } = useStore().link.summary.value!;
  return (
    <figure class={classes("grow", output && !ok && "stale", output && "whole")}>
      {picture && <Caption picture={picture} />}
      <div ref={frame} class="flow">
        {picture && <FlowPicture picture={picture} width={width} />}
      </div>
    </figure>
  );
}

function Caption({ picture: { totals, input_bytes } }: { picture: Picture }): JSX.Element {
  const output = useStore().link.summary.value?.output;
  if (!output)
    return (
      <figcaption>
        <b>{size(input_bytes)} in</b>
      </figcaption>
    );
  const legend = { kept: totals.kept, merged: totals.merged, dropped: totals.dropped };
  return (
    <figcaption>
      <p class="grow clip" title={`SPIR-V ${output.version}, ${count(output.instructions)} instructions`}>
        <b>
          {size(input_bytes)} in, {size(output.bytes)} out
        </b>
      </p>
      <ul class="legend">
        {Object.entries(legend).map(([fate, bytes]) => (
          <li key={fate}>
            <span class={`swatch ${fate}`} /> {fate} <span class="muted figures">{size(bytes)}</span>
          </li>
        ))}
      </ul>
    </figcaption>
  );
}
