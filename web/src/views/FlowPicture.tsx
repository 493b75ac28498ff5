import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Lane, Picture } from "#core";
import { useStore } from "../state/store";
import { Badge, useLooks, type Looks } from "../ui/Badge";
import { classes, count, plural, size } from "../ui/format";
import { FATES, flowOf, type Flow, type Piece, type PlacedLane } from "./flow";

const BAR = 22;
/** Bars above and below, with ribbons between them. */
const [ABOVE, BELOW] = [0, 86];
const LABEL_ROOM = 46;
const FATE_WORDS = { kept: "kept", merged: "merged into another copy", dropped: "dropped" };

function laneColour(looks: Looks, { first, last }: Lane): string {
  return first === last ? looks(first).colour : "var(--neutral)";
}

function laneName(looks: Looks, { first, last }: Lane): string {
  return first === last
    ? looks(first).name
    : `${plural(last - first + 1, "object")}, ${looks(first).name} to ${looks(last).name}`;
}

function fillOf(looks: Looks, { fate, lane }: Piece): string {
  return { kept: laneColour(looks, lane), merged: `url(#merged-${lane.first})`, dropped: "transparent" }[fate];
}

function ribbon(from: Piece, to: Piece): string {
  const [top, bottom, middle] = [ABOVE + BAR, BELOW, (ABOVE + BAR + BELOW) / 2];
  const [fromEnd, toEnd] = [from.x + from.width, to.x + to.width];
  return `M${from.x} ${top}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${bottom}H${toEnd}C${toEnd} ${middle} ${fromEnd} ${middle} ${fromEnd} ${top}Z`;
}

/** Where each input's bytes went. */
export function FlowPicture({ picture, width }: { picture: Picture; width: number }): JSX.Element {
  const { selection } = useStore();
  const flow = useMemo(() => flowOf(picture, width), [picture, width]);
  return (
    <>
      <div class="flow-labels">
        {flow.lanes.map((lane) => (
          <LaneLabel key={lane.first} lane={lane} />
        ))}
      </div>
      <Bars flow={flow} picture={picture} width={width} />
      {flow.bands.length > 0 && (
        <div class="flow-labels sections">
          {flow.bands.map(({ section, x, width: room }) => {
            const { title, bytes, offset } = picture.sections[section]!;
            return (
              <span
                key={section}
                style={{ left: `${x}px`, width: `${room}px` }}
                data-tip={`${title}: ${size(bytes)}`}
                onClick={() => selection.select({ offset })}
              >
                <span class="clip">{room > Math.min(70, 6 * title.length) && title}</span>
                <span class="muted figures">{room > 60 + 6 * title.length && size(bytes)}</span>
              </span>
            );
          })}
        </div>
      )}
    </>
  );
}

function LaneLabel({ lane }: { lane: PlacedLane }): JSX.Element {
  const { selection } = useStore();
  const looks = useLooks();
  const { first, last, x, width, bytes } = lane;
  const isOne = first === last;
  return (
    <span
      style={{ left: `${x}px`, width: `${Math.max(width, 8)}px` }}
      data-tip={`${laneName(looks, lane)}: ${size(bytes)}`}
      onClick={() => selection.showInput(first)}
    >
      {isOne && <Badge object={first} />}
      {width > 56 && (
        <span class={isOne ? "clip" : "clip muted"}>
          {isOne ? looks(first).name : `${looks(first).key}–${looks(last).key}`}
        </span>
      )}
      {width > 170 && <span class="muted figures">{size(bytes)}</span>}
    </span>
  );
}

function Bars({ flow, picture, width }: { flow: Flow; picture: Picture; width: number }): JSX.Element {
  const { selection } = useStore();
  const looks = useLooks();
  const hasOutput = flow.bands.length > 0;
  const height = hasOutput ? BELOW + BAR : BAR;
  const [pointed, setPointed] = useState<Piece>();
  const look = (piece: Piece): string | undefined =>
    pointed && (pointed.lane !== piece.lane || pointed.section !== piece.section) ? "faint" : undefined;
  const describe = ({ lane, section, bytes }: Piece): string =>
    `${laneName(looks, lane)}\n${picture.sections[section]!.title}: ${count(bytes)} bytes`;
  const pointable = (piece: Piece) => ({
    fill: laneColour(looks, piece.lane),
    onPointerEnter: () => setPointed(piece),
    onPointerLeave: () => setPointed(undefined),
    onClick() {
      const { lane, section, fate } = piece;
      selection.select({ object: lane.first, offset: lane.starts[section]![FATES.indexOf(fate)] });
    },
  });
  const bar = (piece: Piece, y: number) => {
    const inset = piece.fate === "dropped" ? Math.min(0.5, piece.width / 4) : 0;
    const box = { x: piece.x + inset, y: y + inset, width: piece.width - 2 * inset, height: BAR - 2 * inset };
    const isParted = piece.fate === "kept" && piece.width > 4;
    return { ...box, ...pointable(piece), class: classes(look(piece), isParted && "parted") };
  };
  const inputs = (picture.lanes.at(-1)?.last ?? -1) + 1;
  const label = `${plural(inputs, "input")} to scale${hasOutput ? ", and the sections of the linked module that their bytes went to" : ""}`;
  return (
    <svg
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      preserveAspectRatio="none"
      role="img"
      aria-label={label}
    >
      {flow.lanes.map((lane) => (
        <pattern
          key={lane.first}
          id={`merged-${lane.first}`}
          width={3.5}
          height={3.5}
          patternUnits="userSpaceOnUse"
          patternTransform="rotate(45)"
        >
          <rect width={1.5} height={3.5} fill={laneColour(looks, lane)} />
        </pattern>
      ))}
      {flow.ribbons.map(([from, to], index) => (
        <path
          key={index}
          {...pointable(from)}
          class={`ribbon ${look(from) ?? (pointed ? "strong" : "")}`}
          d={ribbon(from, to)}
          data-tip={describe(to)}
        />
      ))}
      {flow.above.map((piece, index) => (
        <rect
          key={index}
          {...bar(piece, ABOVE)}
          fill={fillOf(looks, piece)}
          data-fate={piece.fate}
          data-object={piece.lane.first}
          data-tip={`${describe(piece)} ${hasOutput ? FATE_WORDS[piece.fate] : ""}`}
        />
      ))}
      {flow.below.map((piece, index) => (
        <rect key={index} {...bar(piece, BELOW)} data-from={piece.lane.first} data-tip={describe(piece)} />
      ))}
      {flow.bands[0] && flow.bands[0].x > LABEL_ROOM && (
        <text class="output-name" x={flow.bands[0].x - 8} y={BELOW + BAR / 2}>
          linked
        </text>
      )}
      {flow.added.map(({ section, x, width: length, bytes }) => (
        <rect
          key={section}
          class="added"
          x={x}
          y={BELOW}
          width={Math.max(1, length)}
          height={BAR}
          data-tip={`${picture.sections[section]!.title}: ${count(bytes)} bytes written by the link`}
        />
      ))}
    </svg>
  );
}
