//! One entry point in another shading language.

use crate::Judge;
use crate::compile::{Compiled, compile};
use crate::failure::innermost_message;
use crate::prepare::{Prepared, Target};
use naga::back::{glsl, hlsl, msl, wgsl};
use naga::proc::{BoundsCheckPolicies, Layouter};
use naga::valid::{Capabilities, ModuleInfo};
use naga::{AddressSpace, Module, TypeInner};
use serde::{Deserialize, Serialize};
use spvld_spv::EntryPoint;
use std::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "UPPERCASE")]
pub enum Language {
    Wgsl,
    Glsl,
    Hlsl,
    Msl,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Translation {
    /// The notes say where the text does not mean quite what the module does.
    Written {
        text: String,
        notes: Vec<String>,
    },
    Unavailable {
        reason: String,
    },
}

type Written = Result<String, Box<dyn Error>>;

impl<'a> Judge<'a> {
    /// naga may panic or hang in here.
    pub fn translate(&self, entry: EntryPoint<'a>, language: Language) -> Translation {
        let written = self.compile(entry, language).and_then(|(compiled, prepared)| {
            let mut notes = prepared.remarks.notes;
            if language == Language::Wgsl && !has_wgsl_layout(&compiled.module) {
                notes.push("A buffer has offsets or strides that this WGSL does not keep.".into());
            }
            Ok(Translation::Written { text: write(&compiled, language)?, notes })
        });
        written.unwrap_or_else(|reason| Translation::Unavailable { reason })
    }

    /// The entry point in naga's IR, validated, for a back end of the caller's choice.
    pub fn to_naga(&self, entry: EntryPoint<'a>) -> Result<(Module, ModuleInfo), String> {
        let compiled = compile(&self.faithful_copy(entry, Target::Native)?, Capabilities::all());
        compiled.map(|Compiled { module, info }| (module, info)).map_err(|failure| failure.reason)
    }

    fn faithful_copy(&self, entry: EntryPoint<'a>, target: Target) -> Result<Prepared, String> {
        let prepared = self.prepare(entry, target).map_err(|failure| failure.reason)?;
        match prepared.remarks.lacks.is_empty() {
            true => Ok(prepared),
            false => Err(format!("naga cannot express {}", prepared.remarks.lacks.join(", "))),
        }
    }

    pub(crate) fn compile(&self, entry: EntryPoint<'a>, language: Language) -> Result<(Compiled, Prepared), String> {
        let (target, capabilities) = match language {
            Language::Wgsl => (Target::WebGpu, Capabilities::all()),
            Language::Glsl => (Target::Native, glsl::supported_capabilities()),
            Language::Hlsl => (Target::Native, hlsl::supported_capabilities()),
            Language::Msl => (Target::Native, msl::supported_capabilities()),
        };
        let prepared = self.faithful_copy(entry, target)?;
        let compiled = compile(&prepared, capabilities).map_err(|failure| cannot_write(&failure.reason))?;
        Ok((compiled, prepared))
    }
}

pub(crate) fn write(compiled: &Compiled, language: Language) -> Result<String, String> {
    let Compiled { module, info } = compiled;
    let written = match language {
        Language::Wgsl => wgsl::write_string(module, info, wgsl::WriterFlags::empty()).map_err(Into::into),
        Language::Glsl => write_glsl(compiled),
        Language::Hlsl => write_hlsl(compiled),
        Language::Msl => write_msl(compiled),
    };
    written.map_err(|error| cannot_write(&innermost_message(&*error)))
}

fn cannot_write(reason: &str) -> String {
    format!("naga cannot write it in this language: {reason}")
}

fn write_glsl(Compiled { module, info }: &Compiled) -> Written {
    let entry = module.entry_points.first().ok_or("no entry point")?;
    let bindings = module.global_variables.iter().filter_map(|(_, variable)| variable.binding);
    let options = glsl::Options {
        version: glsl::Version::Desktop(460),
        writer_flags: glsl::WriterFlags::TEXTURE_SHADOW_LOD | glsl::WriterFlags::DRAW_PARAMETERS,
        binding_map: bindings.zip(0..=u8::MAX).collect(),
        zero_initialize_workgroup_memory: false,
    };
    let pipeline =
        glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
    let mut text = String::new();
    glsl::Writer::new(&mut text, module, info, &options, &pipeline, BoundsCheckPolicies::default())?.write()?;
    Ok(text)
}

fn write_hlsl(Compiled { module, info }: &Compiled) -> Written {
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_6,
        immediates_target: Some(hlsl::BindTarget { space: u8::MAX, ..hlsl::BindTarget::default() }),
        force_loop_bounding: false,
        restrict_indexing: false,
        ..hlsl::Options::default()
    };
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &options, &hlsl::PipelineOptions::default()).write(module, info, None)?;
    Ok(text)
}

fn write_msl(Compiled { module, info }: &Compiled) -> Written {
    let options = msl::Options { lang_version: (3, 1), force_loop_bounding: false, ..msl::Options::default() };
    let (text, written) = msl::write_string(module, info, &options, &msl::PipelineOptions::default())?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    Ok(text)
}

/// naga writes no `@size` or `@align`, so WGSL places every member and element at the first offset that suits it.
pub(crate) fn has_wgsl_layout(module: &Module) -> bool {
    let mut layouter = Layouter::default();
    if layouter.update(module.to_ctx()).is_err() {
        return false;
    }
    let mut is_natural: Vec<bool> = Vec::new();
    for (_, ty) in module.types.iter() {
        is_natural.push(match ty.inner {
            TypeInner::Array { base, stride, .. } => is_natural[base.index()] && stride == layouter[base].to_stride(),
            TypeInner::BindingArray { base, .. } => is_natural[base.index()],
            TypeInner::Struct { ref members, .. } => {
                let next_end = |end, member: &naga::StructMember| {
                    let layout = layouter[member.ty];
                    let fits = is_natural[member.ty.index()] && member.offset == layout.alignment.round_up(end);
                    fits.then(|| member.offset + layout.size)
                };
                members.iter().try_fold(0, next_end).is_some()
            }
            _ => true,
        });
    }
    let is_buffer = |space| matches!(space, AddressSpace::Uniform | AddressSpace::Storage { .. });
    module.global_variables.iter().all(|(_, variable)| !is_buffer(variable.space) || is_natural[variable.ty.index()])
}
