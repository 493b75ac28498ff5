import "./Graph.css";
import { Graph as Dagre, layout } from "@dagrejs/dagre";
import type { JSX } from "preact";
import { useId, useMemo } from "preact/hooks";
import type { Graph as Data, Node } from "#core";
import { useStore } from "../state/store";
import { Badge, useLooks } from "./Badge";
import { classes } from "./format";

interface Point {
  x: number;
  y: number;
}

const LETTER = 7.2;
const MAX_LETTERS = 26;
const NODE_HEIGHT = 42;

function lettersWide(text: string): number {
  return Math.min(MAX_LETTERS, text.length) * LETTER;
}

function arrange({ nodes, edges }: Data): Dagre {
  const graph = new Dagre().setGraph({ rankdir: "LR", nodesep: 10, ranksep: 44, edgesep: 8, marginx: 16, marginy: 12 });
  nodes.forEach(({ title, detail, object }, index) => {
    const width = Math.max(lettersWide(title) + (object === undefined ? 0 : 28), lettersWide(detail) * 0.85) + 22;
    graph.setNode(String(index), { width, height: NODE_HEIGHT });
  });
  for (const { from, to, label } of edges)
    graph.setEdge(String(from), String(to), {
      width: lettersWide(label) * 0.92,
      height: label ? 14 : 0,
      labelpos: "c",
    });
  layout(graph);
  return graph;
}

/** A smooth line through the bends that the layout chose. */
function curve([start, ...rest]: Point[]): string {
  const bends = rest.map((point, index) => {
    const next = rest[index + 1];
    if (!next) return `L${point.x} ${point.y}`;
    const isLast = index + 2 === rest.length;
    return `Q${point.x} ${point.y} ${isLast ? next.x : (point.x + next.x) / 2} ${isLast ? next.y : (point.y + next.y) / 2}`;
  });
  return `M${start!.x} ${start!.y}${(bends.length > 1 ? bends.slice(0, -1) : bends).join("")}`;
}

/** A small directed graph, left to right. Its nodes are buttons. */
export default function Graph({ graph: data, label }: { graph: Data; label: string }): JSX.Element {
  const { selection } = useStore();
  const looks = useLooks();
  const pick = ({ target, object }: Node): void => (target ? selection.select(target) : selection.showInput(object));
  const graph = useMemo(() => arrange(data), [data]);
  const { width = 0, height = 0 } = data.nodes.length > 0 ? graph.graph() : {};
  const arrow = useId();
  return (
    <div class="graph" role="group" aria-label={label}>
      <div style={{ width: `${width}px`, height: `${height}px` }}>
        <svg width={width} height={height} aria-hidden>
          <marker
            id={arrow}
            viewBox="0 0 8 8"
            refX={8}
            refY={4}
            markerWidth={7}
            markerHeight={7}
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 0L8 4L0 8Z" fill="var(--muted)" />
          </marker>
          {data.edges.map(({ from, to, label: text }, index) => {
            const { points, x, y } = graph.edge(String(from), String(to));
            return (
              <g key={index} class={classes("edge", data.nodes[to]!.is_fault && "fault")}>
                <path d={curve(points)} marker-end={`url(#${arrow})`} />
                {text && (
                  <text x={x} y={y}>
                    {text.length > MAX_LETTERS ? `${text.slice(0, MAX_LETTERS - 1)}…` : text}
                  </text>
                )}
              </g>
            );
          })}
        </svg>
        {data.nodes.map((node, index) => {
          const { x, y, width: wide } = graph.node(String(index));
          const style = {
            left: `${x - wide / 2}px`,
            top: `${y - NODE_HEIGHT / 2}px`,
            width: `${wide}px`,
            height: `${NODE_HEIGHT}px`,
            "--object": node.object === undefined ? undefined : looks(node.object).colour,
          };
          return (
            <button
              key={index}
              class={classes("node", node.is_fault && "fault")}
              style={style}
              title={`${node.title}\n${node.detail}`}
              onClick={() => pick(node)}
            >
              <span class="object-name">
                {node.object !== undefined && <Badge object={node.object} />}
                <code class="clip">{node.title}</code>
              </span>
              <small class="clip">{node.detail}</small>
            </button>
          );
        })}
      </div>
    </div>
  );
}
