/** Holds the Checker. naga may crash or hang in here, so the page can replace this worker at any time. */
import { proxy, transfer } from "comlink";
import init, { Checker, type Checks } from "#check";
import { bytesOf, serve, type Holder, type Sent } from "../engine/serve";

interface Checked {
  checks: Checks;
  /** Given back, for the next worker that needs it. */
  handover: Uint8Array<ArrayBuffer>;
}

export class Service implements Holder {
  readonly checker = proxy(new Checker());

  nagaSeconds(): number {
    return Checker.naga_seconds();
  }

  load(inputs: Sent[]): Promise<number[]> {
    const handleOf = async (sent: Sent): Promise<number> =>
      typeof sent === "number" ? sent : this.checker.load(sent.name, await bytesOf(sent.content));
    return Promise.all(inputs.map(handleOf));
  }

  async check(inputs: Sent[], handover: Checked["handover"], hasScalarLayout: boolean): Promise<[Checked, number[]]> {
    const handles = await this.load(inputs);
    const checks = this.checker.check(Uint32Array.from(handles), handover, hasScalarLayout);
    return transfer([{ checks, handover }, handles], [handover.buffer]);
  }
}

void serve(init(), Service);
