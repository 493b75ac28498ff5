//! How to run an entry point with WebGPU: the WGSL, and what to bind.

use crate::Judge;
use crate::compile::Compiled;
use crate::prepare::Prepared;
use crate::translate::{Language, has_wgsl_layout, write};
use naga::common::wgsl::{ToWgsl, TypeContext};
use naga::*;
use serde::Serialize;
use spvld_spv::limits::MAX_RUN_BUFFER_BYTES;

/// The name of the entry point in both stages' WGSL.
const ENTRY: &str = "spvld_entry_point";
/// How many scalars of a buffer are listed, to be shown.
const CELLS_SHOWN: usize = 256;
/// The fewest elements that a runtime array gets.
const SHORTEST_ARRAY: u32 = 16;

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

/// A buffer in group 0, whose binding is its index in the plan.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Buffer {
    pub name: String,
    pub is_uniform: bool,
    pub is_written: bool,
    /// What it starts with.
    pub words: Vec<u32>,
    /// The first scalars in it.
    pub cells: Vec<BufferCell>,
    /// How many scalars it has in all.
    pub cell_count: u32,
    /// The indices in `words` of floats that take the seconds since the start, the canvas's width, and its height.
    pub time: Vec<u32>,
    pub width: Vec<u32>,
    pub height: Vec<u32>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct BufferCell {
    /// Such as `values[3]`.
    pub path: String,
    /// The index in `words`.
    pub word: u32,
    #[serde(rename = "type")]
    pub ty: ScalarType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum ScalarType {
    Float,
    Int,
    Uint,
}

impl<'a> Judge<'a> {
    /// Unlike [`Self::judge`], this does not guard against a panic or a hang in naga.
    pub fn run_plan(&self, entry: spvld_spv::EntryPoint<'a>) -> RunPlan {
        let plan = match entry.stage() {
            "Fragment" | "GLCompute" => self.compile(entry, Language::Wgsl).and_then(plan),
            stage => Err(format!("only fragment and compute entry points run here, and this one is {stage}")),
        };
        plan.unwrap_or_else(|reason| RunPlan::Unavailable { reason })
    }
}

fn plan((mut compiled, prepared): (Compiled, Prepared)) -> Result<RunPlan, String> {
    if prepared.has_aliases {
        return Err("two variables share a descriptor slot, which WebGPU does not allow".into());
    }
    if !has_wgsl_layout(&compiled.module) {
        return Err("a buffer has offsets or strides that naga's WGSL does not keep".into());
    }
    let entry = compiled.module.entry_points.first_mut().ok_or("the entry point has no function")?;
    entry.name = ENTRY.into();
    let (stage, workgroup_size) = (entry.stage, entry.workgroup_size);
    let buffers =
        bind_buffers(&mut compiled, workgroup_size.iter().fold(1u32, |count, &size| count.saturating_mul(size)))?;
    let mut notes = Vec::new();
    if buffers.iter().any(|buffer| buffer.is_uniform) {
        notes.push(
            "Uniforms and push constants hold ones and identity matrices, except a time and a resolution.".into(),
        );
    }
    if buffers.iter().any(|buffer| !buffer.is_uniform) {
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

/// Moves each buffer that the entry point uses to the next binding of group 0.
fn bind_buffers(Compiled { module, info }: &mut Compiled, invocations: u32) -> Result<Vec<Buffer>, String> {
    let mut buffers = Vec::new();
    let resources = module.global_variables.iter().filter(|(_, variable)| variable.binding.is_some());
    let (used, unused): (Vec<_>, Vec<_>) =
        resources.map(|(handle, _)| handle).partition(|&it| !info.get_entry_point(0)[it].is_empty());
    for &handle in &used {
        let variable = &module.global_variables[handle];
        let names = [&variable.name, &module.types[variable.ty].name];
        let name = names.into_iter().flatten().find(|name| !name.is_empty()).map_or("buffer", String::as_str);
        if !matches!(module.types[variable.ty].inner, TypeInner::Struct { .. }) {
            return Err(format!("it needs `{name}`, and the page supplies no images, samplers or arrays of buffers"));
        }
        let is_written = info.get_entry_point(0)[handle].intersects(valid::GlobalUse::WRITE | valid::GlobalUse::ATOMIC);
        let buffer = Buffer {
            name: name.into(),
            is_uniform: variable.space == AddressSpace::Uniform,
            is_written,
            ..Buffer::default()
        };
        let mut filler = Filler { module, buffer, runtime_length: invocations.max(SHORTEST_ARRAY) };
        filler.fill(variable.ty, 0, "").map_err(|problem| format!("the buffer `{name}` {problem}"))?;
        let size = module.types[variable.ty].inner.size(module.to_ctx()).div_ceil(4) as usize;
        filler.buffer.words.resize(filler.buffer.words.len().max(size).next_multiple_of(4), 0);
        buffers.push(filler.buffer);
    }
    for (handle, binding) in used.into_iter().chain(unused).zip(0..) {
        module.global_variables[handle].binding = Some(ResourceBinding { group: 0, binding });
    }
    Ok(buffers)
}

struct Filler<'a> {
    module: &'a Module,
    buffer: Buffer,
    runtime_length: u32,
}

impl Filler<'_> {
    fn fill(&mut self, ty: Handle<Type>, offset: u32, path: &str) -> Result<(), &'static str> {
        let at = |index: u32, stride: u32| offset.saturating_add(index.saturating_mul(stride));
        match self.module.types[ty].inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => self.scalar(scalar, offset, path.into(), true),
            TypeInner::Vector { size, scalar } => {
                let mut lanes = (0..size as u32).zip(['x', 'y', 'z', 'w']);
                lanes.try_for_each(|(lane, letter)| self.scalar(scalar, at(lane, 4), format!("{path}.{letter}"), true))
            }
            TypeInner::Matrix { columns, rows, scalar } => {
                let mut cells = (0..columns as u32).flat_map(|column| (0..rows as u32).map(move |row| (column, row)));
                let word = |column, row| column * (rows as u32).next_power_of_two() + row;
                cells.try_for_each(|(c, r)| self.scalar(scalar, at(word(c, r), 4), format!("{path}[{c}][{r}]"), c == r))
            }
            TypeInner::Array { base, size, stride } => {
                let length = if let ArraySize::Constant(length) = size { length.get() } else { self.runtime_length };
                (0..length).try_for_each(|index| self.fill(base, at(index, stride), &format!("{path}[{index}]")))
            }
            TypeInner::Struct { ref members, .. } => members.iter().enumerate().try_for_each(|(index, member)| {
                let name = member.name.clone().unwrap_or_else(|| format!("member{index}"));
                self.fill(
                    member.ty,
                    at(1, member.offset),
                    &if path.is_empty() { name } else { format!("{path}.{name}") },
                )
            }),
            _ => Err("holds a type that the page cannot fill"),
        }
    }

    fn scalar(&mut self, scalar: Scalar, offset: u32, path: String, is_one: bool) -> Result<(), &'static str> {
        let ty = match scalar {
            Scalar::F32 => ScalarType::Float,
            Scalar::I32 => ScalarType::Int,
            Scalar::U32 => ScalarType::Uint,
            _ => return Err("holds numbers that are not 32 bits wide"),
        };
        if offset >= MAX_RUN_BUFFER_BYTES {
            return Err("is larger than the page supplies");
        }
        let (buffer, word) = (&mut self.buffer, offset / 4);
        let value = if buffer.is_uniform { is_one.into() } else { buffer.cell_count };
        buffer.words.resize(buffer.words.len().max(word as usize + 1), 0);
        buffer.words[word as usize] = if ty == ScalarType::Float { (value as f32).to_bits() } else { value };
        buffer.cell_count += 1;
        if buffer.is_uniform && ty == ScalarType::Float {
            match path.to_lowercase() {
                name if name.ends_with("time") => buffer.time.push(word),
                name if name.ends_with("resolution.x") => buffer.width.push(word),
                name if name.ends_with("resolution.y") => buffer.height.push(word),
                _ => {}
            }
        }
        if buffer.cells.len() < CELLS_SHOWN {
            buffer.cells.push(BufferCell { path, word, ty });
        }
        Ok(())
    }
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
