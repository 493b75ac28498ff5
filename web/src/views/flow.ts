/** The geometry of the layout picture: inputs above, the linked module below, all to one scale. */
import type { Fate, Lane, Picture } from "#core";
import { sum } from "../ui/format";

export const FATES: Fate[] = ["kept", "merged", "dropped"];

export interface PlacedLane extends Lane {
  x: number;
  width: number;
}

export interface Piece {
  lane: Lane;
  section: number;
  fate: Fate;
  bytes: number;
  x: number;
  width: number;
}

export interface Band {
  section: number;
  x: number;
  width: number;
}

export interface Flow {
  lanes: PlacedLane[];
  above: Piece[];
  below: Piece[];
  /** Each kept piece of an input with its place in the linked module. */
  ribbons: [Piece, Piece][];
  /** What the link wrote itself, such as the header. */
  added: (Band & { bytes: number })[];
  bands: Band[];
}

const LANE_GAP = 10;
const BADGE_ROOM = 30;
const BAND_GAP = 3;
const MIN_LANE_WIDTH = 44;

/** How many lanes fit. */
export function roomIn(width: number): number {
  return Math.floor(width / MIN_LANE_WIDTH);
}

export function flowOf(picture: Picture, width: number): Flow {
  const lanes = picture.lanes.map((lane): PlacedLane => ({ ...lane, x: 0, width: 0 }));
  const filled = picture.sections.flatMap(({ bytes }, section) => (bytes > 0 ? section : []));

  const [bytesIn, bytesOut] = [sum(lanes, (lane) => lane.bytes), sum(picture.sections, (section) => section.bytes)];
  const gapAfter = ({ bytes }: Lane): number => Math.max(LANE_GAP, BADGE_ROOM - (bytes / (bytesIn || 1)) * width * 0.8);
  const [laneGaps, bandGaps] = [sum(lanes.slice(0, -1), gapAfter), BAND_GAP * (filled.length - 1)];
  const scale = Math.max(0, Math.min((width - laneGaps) / (bytesIn || 1), (width - bandGaps) / (bytesOut || 1)));
  const flow: Flow = { lanes, above: [], below: [], ribbons: [], added: [], bands: [] };

  let x = (width - laneGaps - bytesIn * scale) / 2;
  const place = (bytes: number): { x: number; width: number; bytes: number } => ({
    x: (x += bytes * scale) - bytes * scale,
    width: bytes * scale,
    bytes,
  });
  for (const lane of lanes) {
    Object.assign(lane, { x, width: lane.bytes * scale });
    lane.shares.forEach((share, section) => {
      for (const fate of FATES) if (share[fate] > 0) flow.above.push({ lane, section, fate, ...place(share[fate]) });
    });
    x = lane.x + lane.width + gapAfter(lane);
  }

  x = (width - bandGaps - bytesOut * scale) / 2;
  for (const section of filled) {
    const { bytes, added } = picture.sections[section]!;
    flow.bands.push({ section, x, width: bytes * scale });
    for (const lane of lanes.filter(({ shares }) => shares[section]!.written > 0)) {
      const piece: Piece = { lane, section, fate: "kept", ...place(lane.shares[section]!.written) };
      const source = flow.above.find(
        (other) => other.lane === lane && other.section === section && other.fate === "kept",
      );
      flow.below.push(piece);
      if (source) flow.ribbons.push([source, piece]);
    }
    if (added > 0) flow.added.push({ section, ...place(added) });
    x += BAND_GAP;
  }
  return flow;
}
