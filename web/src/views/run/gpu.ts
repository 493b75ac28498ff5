/** Carries out a run plan with WebGPU. What to bind and what to run was decided in Rust. */
import type { Buffer, RunPlan } from "#check";

export type DrawPlan = Extract<RunPlan, { kind: "draw" }>;
export type DispatchPlan = Extract<RunPlan, { kind: "dispatch" }>;

const WANTED_FEATURES: GPUFeatureName[] = ["shader-f16", "subgroups"];

async function open(): Promise<GPUDevice> {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("the graphics device is gone");
  const { maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX, maxComputeWorkgroupSizeY } = adapter.limits;
  return adapter.requestDevice({
    requiredFeatures: WANTED_FEATURES.filter((feature) => adapter.features.has(feature)),
    requiredLimits: { maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX, maxComputeWorkgroupSizeY },
  });
}

/** A part of the store that gives the device. It rejects where the browser has no WebGPU. */
export function gpuPart(): () => Promise<GPUDevice> {
  let opened: Promise<GPUDevice> | undefined;
  const replaceWhenLost = (device: GPUDevice): GPUDevice => {
    void device.lost.then(() => (opened = undefined));
    return device;
  };
  return () => (opened ??= open().then(replaceWhenLost));
}

function compile(device: GPUDevice, code: string): Promise<GPUShaderModule> {
  return checked(device, () => device.createShaderModule({ code }));
}

/** Turns a validation error into an exception. */
async function checked<T>(device: GPUDevice, work: () => T): Promise<T> {
  device.pushErrorScope("validation");
  const result = work();
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return result;
}

function upload(device: GPUDevice, { words, is_uniform }: Buffer): GPUBuffer {
  const role = is_uniform ? GPUBufferUsage.UNIFORM : GPUBufferUsage.STORAGE;
  const buffer = device.createBuffer({
    size: 4 * words.length,
    usage: role | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC,
  });
  device.queue.writeBuffer(buffer, 0, Uint32Array.from(words));
  return buffer;
}

function bind(device: GPUDevice, pass: GPUBindingCommandsMixin, pipeline: GPUPipelineBase, buffers: GPUBuffer[]): void {
  if (buffers.length === 0) return;
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
}

/** Gives the function that draws one frame. */
export async function painter(
  device: GPUDevice,
  plan: DrawPlan,
  canvas: HTMLCanvasElement,
): Promise<(seconds: number) => Promise<void>> {
  const format = navigator.gpu.getPreferredCanvasFormat();
  const [vertex, fragment] = await Promise.all([compile(device, plan.vertex_wgsl), compile(device, plan.wgsl)]);
  const pipeline = await device.createRenderPipelineAsync({
    layout: "auto",
    vertex: { module: vertex },
    fragment: { module: fragment, targets: [{ format }] },
  });
  const context = canvas.getContext("webgpu")!;
  const buffers = plan.buffers.map((buffer) => upload(device, buffer));
  const draw = (seconds: number): void => {
    plan.buffers.forEach(({ time, width, height }, index) => {
      const supplied: [number[], number][] = [
        [time, seconds],
        [width, canvas.width],
        [height, canvas.height],
      ];
      for (const [words, value] of supplied) {
        words.forEach((word) => device.queue.writeBuffer(buffers[index]!, 4 * word, Float32Array.of(value)));
      }
    });
    if (context.getConfiguration?.()?.device !== device) context.configure({ device, format, alphaMode: "opaque" });
    const commands = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const pass = commands.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
    pass.setPipeline(pipeline);
    bind(device, pass, pipeline, buffers);
    pass.draw(3);
    pass.end();
    device.queue.submit([commands.finish()]);
  };
  return (seconds) => checked(device, () => draw(seconds)).then(() => device.queue.onSubmittedWorkDone());
}

/** Runs one workgroup, and gives each buffer as that left it. */
export async function dispatch(device: GPUDevice, plan: DispatchPlan): Promise<ArrayBuffer[]> {
  const pipeline = await device.createComputePipelineAsync({
    layout: "auto",
    compute: { module: await compile(device, plan.wgsl) },
  });
  const buffers = plan.buffers.map((buffer) => upload(device, buffer));
  const copies = buffers.map(({ size }) =>
    device.createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ }),
  );
  try {
    await checked(device, () => {
      const commands = device.createCommandEncoder();
      const pass = commands.beginComputePass();
      pass.setPipeline(pipeline);
      bind(device, pass, pipeline, buffers);
      pass.dispatchWorkgroups(1);
      pass.end();
      buffers.forEach((buffer, index) => commands.copyBufferToBuffer(buffer, 0, copies[index]!, 0, buffer.size));
      device.queue.submit([commands.finish()]);
    });
    await Promise.all(copies.map((copy) => copy.mapAsync(GPUMapMode.READ)));
    return copies.map((copy) => copy.getMappedRange().slice(0));
  } finally {
    [...buffers, ...copies].forEach((buffer) => buffer.destroy());
  }
}
