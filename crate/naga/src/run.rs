//! How to run an entry point with WebGPU: the WGSL, and what to bind.

use crate::Judge;
use crate::compile::Compiled;
use crate::prepare::Prepared;
use crate::supply::{Buffer, bind_buffers};
use crate::translate::{Language, has_wgsl_layout, write};
use naga::common::wgsl::{ToWgsl, TypeContext};
use naga::*;
use serde::Serialize;
use spvld_spv::spirv::ExecutionModel;

/// The name of the entry point in both stages' WGSL.
const ENTRY: &str = "spvld_entry_point";

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum RunPlan {
    /// Draw three vertices into one colour target.
    Draw {
        wgsl: String,
        vertex_wgsl: String,
        buffers: Vec<Buffer>,
        notes: Vec<String>,
    },
    /// Dispatch one workgroup.
    Dispatch {
        wgsl: String,
        workgroup_size: [u32; 3],
        buffers: Vec<Buffer>,
        notes: Vec<String>,
    },
    Unavailable {
        reason: String,
    },
}

impl<'a> Judge<'a> {
    /// naga may panic or hang in here.
    pub fn run_plan(&self, entry: spvld_spv::EntryPoint<'a>) -> RunPlan {
        let plan = match entry.model().known() {
            Some(ExecutionModel::Fragment | ExecutionModel::GLCompute) => {
                self.compile(entry, Language::Wgsl).and_then(plan)
            }
            _ => Err(format!("only fragment and compute entry points run here, and this one is {}", entry.model())),
        };
        plan.unwrap_or_else(|reason| RunPlan::Unavailable { reason })
    }
}

fn plan((mut compiled, prepared): (Compiled, Prepared)) -> Result<RunPlan, String> {
    if prepared.remarks.has_aliases {
        return Err("two variables share a descriptor slot, which WebGPU does not allow".into());
    }
    if !has_wgsl_layout(&compiled.module) {
        return Err("a buffer has offsets or strides that naga's WGSL does not keep".into());
    }
    let entry = compiled.module.entry_points.first_mut().ok_or("the entry point has no function")?;
    entry.name = ENTRY.into();
    let (stage, workgroup_size) = (entry.stage, entry.workgroup_size);
    let buffers = bind_buffers(
        &mut compiled,
        workgroup_size.iter().fold(1u32, |count, &size| count.saturating_mul(size)),
        prepared.remarks.push_binding,
    )?;
    let mut notes = Vec::new();
    if buffers.iter().any(|buffer| buffer.is_constant) {
        notes.push(
            "Uniforms and push constants hold ones and identity matrices, except a time and a resolution.".into(),
        );
    }
    if buffers.iter().any(|buffer| !buffer.is_constant) {
        notes.push("Storage buffers start as 0, 1, 2, …".into());
    }
    // SPIR-V leaves derivatives in divergent code undefined, where WGSL refuses them.
    let wgsl = format!("diagnostic(off, derivative_uniformity);\n{}", write(&compiled, Language::Wgsl)?);
    if stage == ShaderStage::Compute {
        return Ok(RunPlan::Dispatch { wgsl, workgroup_size, buffers, notes });
    }
    check_colour_output(&compiled.module)?;
    let (vertex_wgsl, has_inputs) = vertex_shader(&compiled.module);
    notes.extend(
        has_inputs.then(|| "Float inputs run from (0, 0) at the top left to (1, 1) at the bottom right.".into()),
    );
    Ok(RunPlan::Draw { wgsl, vertex_wgsl, buffers, notes })
}

fn check_colour_output(module: &Module) -> Result<(), &'static str> {
    let outputs: Vec<_> = match &module.entry_points[0].function.result {
        Some(FunctionResult { ty, binding: None }) => match &module.types[*ty].inner {
            TypeInner::Struct { members, .. } => {
                members.iter().map(|member| (member.ty, member.binding.as_ref())).collect()
            }
            _ => Vec::new(),
        },
        result => result.iter().map(|result| (result.ty, result.binding.as_ref())).collect(),
    };
    if outputs.iter().any(|(_, binding)| *binding == Some(&Binding::BuiltIn(BuiltIn::FragDepth))) {
        return Err("it writes depth, and the canvas has no depth buffer");
    }
    let colour = outputs.iter().find(|(_, binding)| matches!(binding, Some(Binding::Location { location: 0, .. })));
    match colour.map(|&(ty, _)| &module.types[ty].inner) {
        Some(TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::F32 }) => Ok(()),
        _ => Err("the canvas needs a vec4 output at location 0"),
    }
}

/// One triangle that covers the canvas, with an output for each fragment input. Also says whether there is any.
fn vertex_shader(module: &Module) -> (String, bool) {
    let (mut members, mut values) = (String::new(), String::new());
    for argument in &module.entry_points[0].function.arguments {
        let Some(Binding::Location { location, interpolation, sampling, .. }) = argument.binding else { continue };
        let ty = module.to_ctx().type_to_string(argument.ty);
        let how: Vec<_> = interpolation.map(ToWgsl::to_wgsl).into_iter().chain(sampling.map(ToWgsl::to_wgsl)).collect();
        members += &format!("  @location({location}) @interpolate({}) at{location}: {ty},\n", how.join(", "));
        if let Some((size, Scalar::F32)) = module.types[argument.ty].inner.vector_size_and_scalar() {
            values += &format!("  out.at{location} = uv.{};\n", &"xyzw"[..size.map_or(1, |size| size as usize)]);
        }
    }
    let shader = format!(
        "struct Out {{
  @builtin(position) position: vec4f,
{members}}}
@vertex fn {ENTRY}(@builtin(vertex_index) index: u32) -> Out {{
  let uv = vec4f(f32(index & 1) * 2, f32(index & 2), 0, 1);
  var out: Out;
  out.position = vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1);
{values}  return out;
}}
"
    );
    (shader, !values.is_empty())
}
