//! The buffers that a run is given, and what they start with.

use crate::compile::Compiled;
use naga::*;
use serde::Serialize;
use spvld_spv::limits::MAX_RUN_BUFFER_BYTES;

/// How many scalars of a buffer are listed, to be shown.
const CELLS_SHOWN: usize = 256;
/// The fewest elements that a runtime array gets.
const SHORTEST_ARRAY: u32 = 16;

/// A buffer in group 0, whose binding is its index in the plan.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Buffer {
    pub name: String,
    pub is_uniform: bool,
    /// It holds uniforms or push constants.
    pub is_constant: bool,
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

/// Moves each buffer that the entry point uses to the next binding of group 0.
pub(crate) fn bind_buffers(
    Compiled { module, info }: &mut Compiled,
    invocations: u32,
    push_binding: Option<u32>,
) -> Result<Vec<Buffer>, String> {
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
        let is_uniform = variable.space == AddressSpace::Uniform;
        let is_constant =
            is_uniform || variable.binding == push_binding.map(|binding| ResourceBinding { group: 0, binding });
        let buffer = Buffer { name: name.into(), is_uniform, is_constant, is_written, ..Buffer::default() };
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
        let value = if buffer.is_constant { is_one.into() } else { buffer.cell_count };
        buffer.words.resize(buffer.words.len().max(word as usize + 1), 0);
        buffer.words[word as usize] = if ty == ScalarType::Float { (value as f32).to_bits() } else { value };
        buffer.cell_count += 1;
        if buffer.is_constant && ty == ScalarType::Float {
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
