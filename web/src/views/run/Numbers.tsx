/** The buffers that a compute entry point has written. */
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Buffer, BufferCell } from "#check";
import { whenAnswered } from "../../engine/answers";
import { usePart } from "../../state/store";
import { classes, count } from "../../ui/format";
import { dispatch, gpuPart, type DispatchPlan } from "./gpu";

const READERS = { float: Float32Array, int: Int32Array, uint: Uint32Array };

function valueOf({ word, type }: BufferCell, bytes: ArrayBuffer): number {
  return new READERS[type](bytes, 4 * word, 1)[0]!;
}

function show(cell: BufferCell, value: number): string {
  return String(cell.type === "float" ? Number(value.toPrecision(7)) : value);
}

function BufferGrid({ buffer, bytes }: { buffer: Buffer; bytes: ArrayBuffer }): JSX.Element {
  const initial = Uint32Array.from(buffer.words).buffer;
  const values = buffer.cells.map((cell) => valueOf(cell, bytes));
  const largest = Math.max(...values.filter(Number.isFinite).map(Math.abs)) || 1;
  return (
    <section class="buffer" role="group" aria-label={buffer.name}>
      <h2>
        <code>{buffer.name}</code>{" "}
        {buffer.cell_count > values.length && (
          <span class="muted">
            the first {values.length} of {count(buffer.cell_count)}
          </span>
        )}
      </h2>
      <ol>
        {buffer.cells.map((cell, index) => {
          const [before, after] = [valueOf(cell, initial), values[index]!];
          const share = Number.isFinite(after) ? Math.abs(after) / largest : 0;
          return (
            <li
              key={index}
              class={classes(before === after && "unchanged")}
              style={{ "--share": String(share) }}
              title={`${cell.path} was ${show(cell, before)}`}
            >
              <span class="clip">{cell.path}</span>
              <data class="clip" value={after}>
                {show(cell, after)}
              </data>
            </li>
          );
        })}
      </ol>
    </section>
  );
}

export function Numbers({ plan, onFailure }: { plan: DispatchPlan; onFailure: (error: Error) => void }): JSX.Element {
  const gpu = usePart(gpuPart);
  const [result, setResult] = useState<{ of: DispatchPlan; contents: ArrayBuffer[] }>();
  const run = async (): Promise<typeof result> => ({ of: plan, contents: await dispatch(await gpu(), plan) });
  useLayoutEffect(() => whenAnswered(run, setResult, onFailure), [plan]);
  return (
    <div class="numbers" aria-busy={result?.of !== plan}>
      <p>
        One workgroup of <b class="figures">{plan.workgroup_size.join(" × ")}</b>
        {result && !plan.buffers.some(({ is_written }) => is_written) && " ran, and wrote to no buffer"}
      </p>
      {result?.of.buffers.map(
        (buffer, index) =>
          buffer.is_written && <BufferGrid key={index} buffer={buffer} bytes={result.contents[index]!} />,
      )}
    </div>
  );
}
