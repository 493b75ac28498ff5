/** A block byte by byte, sixteen to a row, beside the list of its members. */
import "./block.css";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { BlockMember, BlockView, Run } from "#check";
import { classes, count, plural } from "../../ui/format";
import { useTint } from "./parts";

const ROW = 16;

interface Row {
  offset: number;
  pieces: { run: Run; start: number; size: number }[];
}

/** A run that fills more than one whole row gets only one of them. */
function rows(runs: Run[]): Row[] {
  const all: Row[] = [];
  for (const run of runs) {
    const end = run.offset + (run.size || ROW - (run.offset % ROW));
    for (let at = run.offset; at < end;) {
      const offset = at - (at % ROW);
      if (all.at(-1)?.offset !== offset) all.push({ offset, pieces: [] });
      const size = Math.min(end, offset + ROW) - at;
      all.at(-1)!.pieces.push({ run, start: at - offset, size });
      at = size === ROW ? end - (end % ROW) : at + size;
    }
  }
  return all;
}

function describe({ kind, path, offset, size }: Run): string {
  return `${kind === "padding" ? "padding" : path}: ${size ? plural(size, "byte") : "the rest of the buffer"} at offset ${offset}`;
}

/** As much as fits in `size` bytes of a row. */
function label({ kind, path, size: whole }: Run, size: number): string {
  if (kind === "padding") return size < 4 ? "" : `${count(whole)} B`;
  return size < 12 ? path.slice(Math.max(0, path.lastIndexOf("."))) : path;
}

function strides({ array_stride, matrix_stride, row_major }: BlockMember): string {
  const words = [
    array_stride && `array stride ${array_stride}`,
    matrix_stride && `matrix stride ${matrix_stride}`,
    row_major && "row-major",
  ];
  return words.filter(Boolean).join(", ");
}

export function BlockPicture({ view: { block, map }, variable }: { view: BlockView; variable: number }): JSX.Element {
  const [lit, setLit] = useState<number>();
  const summary = `${plural(block.size, "byte")}, ${block.padding ? `${count(block.padding)} of them padding` : "no padding"}`;
  return (
    <figure class="block" style={useTint(variable)} onPointerLeave={() => setLit(undefined)}>
      <div class="byte-map" role="img" aria-label={`The bytes of ${block.name}`}>
        <div class="byte-row ruler">
          {[0, 4, 8, 12].map((byte) => (
            <span key={byte} style={{ gridColumn: `${byte + 2} / span 4` }}>
              +{byte}
            </span>
          ))}
        </div>
        {rows(map.runs).map(({ offset, pieces }, index) => (
          <div key={index} class="byte-row">
            <span class="byte-offset figures">{offset}</span>
            {pieces.map(({ run, start, size }, at) => (
              <span
                key={at}
                class={classes(
                  "bytes",
                  run.kind,
                  run.member % 2 === 1 && "odd",
                  run.kind !== "padding" && run.member === lit && "lit",
                )}
                style={{
                  gridColumn: `${start + 2} / span ${size}`,
                  "--components": String(Math.max(1, size / (run.scalar_size || size))),
                }}
                data-tip={describe(run)}
                onPointerEnter={() => setLit(run.kind === "padding" ? undefined : run.member)}
              >
                <span class="clip">{label(run, size)}</span>
              </span>
            ))}
          </div>
        ))}
        {map.truncated && <p class="muted">and so on</p>}
      </div>
      <div class="members">
        <table>
          <caption>
            <code>{block.name}</code> <span class="muted">{summary}</span>
          </caption>
          <thead>
            <tr>
              <th class="number">Offset</th>
              <th class="number">Size</th>
              <th>Member</th>
            </tr>
          </thead>
          {block.members.map((member, index) => (
            <tbody key={index}>
              <tr class={classes(index === lit && "lit")} onPointerEnter={() => setLit(index)}>
                <td class="number">{member.offset}</td>
                <td class="number">{member.size}</td>
                <td>
                  <code>
                    <span class="muted">{member.type}</span> {member.name}
                  </code>{" "}
                  <small class="muted">{strides(member)}</small>
                </td>
              </tr>
              {member.padding > 0 && (
                <tr class="gap">
                  <td class="number">{member.offset + member.size}</td>
                  <td class="number">{member.padding}</td>
                  <td>
                    <span class="bytes padding sample" /> padding
                  </td>
                </tr>
              )}
            </tbody>
          ))}
        </table>
      </div>
    </figure>
  );
}
