//! The capabilities, extensions and versions that the grammar asks for.

use crate::report::Checked;
use crate::{Context, Report};
use spvld_spv::grammar::{Entry, EnumId, Kind};
use spvld_spv::spirv::{BuiltIn, Capability, Decoration, GroupOperation, Op};
use spvld_spv::{Diagnostic, Inst, Module, Version, view};

/// Extensions that build on a newer core.
const EXTENSION_VERSIONS: [(&str, Version); 5] = [
    ("SPV_KHR_vulkan_memory_model", Version::V1_3),
    ("SPV_KHR_workgroup_memory_explicit_layout", Version::V1_4),
    ("SPV_EXT_mesh_shader", Version::V1_4),
    ("SPV_NV_shader_invocation_reorder", Version::V1_4),
    ("SPV_EXT_shader_invocation_reorder", Version::V1_4),
];

/// The core capabilities that no Vulkan feature turns on.
const NOT_IN_VULKAN: [Capability; 17] = {
    use Capability::*;
    [
        Addresses,
        Kernel,
        Vector16,
        Float16Buffer,
        ImageBasic,
        ImageReadWrite,
        ImageMipmap,
        Pipes,
        DeviceEnqueue,
        LiteralSampler,
        AtomicStorage,
        GenericPointer,
        SubgroupDispatch,
        NamedBarrier,
        PipeStorage,
        ImageRect,
        SampledRect,
    ]
};

/// What is known of an opcode once one instruction with it has passed.
#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Not,
    /// It has no enumerants, so every other instruction with it passes too.
    Plain,
    /// Its enumerants are optional, and come from this word on.
    PlainUpTo(u8),
}

pub fn check(c: &Context, report: &mut Report) {
    report.run(|| version_fits_environment(c));
    for fault in c.module.debug_faults() {
        report.run(|| {
            Err(fault.diagnostic(c.object, 0).note("only debug info is at fault: link with --strip-debug").into())
        });
    }
    let mut seen = Vec::new();
    for inst in c.module.insts() {
        let opcode = usize::from(inst.opcode());
        match seen.get(opcode) {
            Some(Seen::Plain) => continue,
            Some(&Seen::PlainUpTo(words)) if inst.words.len() <= words.into() => continue,
            Some(_) => {}
            None => seen.resize(opcode + 1, Seen::Not),
        }
        if seen[opcode] == Seen::Not {
            report.run(|| instruction(c, inst));
            seen[opcode] = plain_words(inst);
        }
        report.run(|| enumerants(c, inst).and_then(|()| declaration(c, inst)));
    }
}

fn plain_words(inst: Inst) -> Seen {
    let operands = inst.spec().map_or(&[][..], |spec| spec.operands);
    match operands.iter().position(|operand| matches!(operand.kind, Kind::Enum(_))) {
        _ if matches!(inst.op(), Op::Extension | Op::ExtInstImport) => Seen::PlainUpTo(0),
        Some(index) => Seen::PlainUpTo(index as u8 + 1),
        None => Seen::Plain,
    }
}

fn version_fits_environment(c: &Context) -> Checked {
    if let Some(env) = c.options.target_env {
        ensure!(
            c.version <= env.version, VERSION, Module::VERSION, "the module is SPIR-V {}, but {env} takes at most {}", c.version,
            env.version; "compile for SPIR-V {}, or choose a newer environment", env.version
        );
    }
    Ok(())
}

fn instruction(c: &Context, inst: Inst) -> Checked {
    let Some(spec) = inst.spec() else { return Ok(()) };
    let is_amd_group = spec.class == "Group" && c.features.has_extension("SPV_AMD_shader_ballot");
    if !is_amd_group {
        capabilities(c, spec, "", inst.offset)?;
    }
    // A capability carries the version or the extension with it.
    let is_covered = !spec.requires.capabilities.is_empty() && inst.op() != Op::TerminateInvocation;
    if is_covered && spec.requires.last_version.is_none() { Ok(()) } else { availability(c, spec, "", inst.offset) }
}

fn enumerants(c: &Context, inst: Inst) -> Checked {
    let mut checked = Ok(());
    c.module.for_each_enumerant(inst, |kind, entry, index| {
        if checked.is_ok() {
            checked = enumerant(c, kind, entry, inst.at(index));
        }
    });
    checked
}

fn enumerant(c: &Context, kind: EnumId, entry: &Entry, word: usize) -> Checked {
    let value = entry.number;
    let is_free = match kind {
        EnumId::CAPABILITY | EnumId::FP_ROUNDING_MODE => true,
        // Compilers declare the whole of gl_PerVertex, used or not.
        EnumId::BUILT_IN => {
            matches!(BuiltIn::from_u32(value), Some(BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance))
        }
        EnumId::DECORATION => value == Decoration::LinkageAttributes as u32 && c.options.is_link_input,
        EnumId::LINKAGE_TYPE => c.options.is_link_input,
        EnumId::GROUP_OPERATION => {
            value <= GroupOperation::ExclusiveScan as u32 && c.features.has_extension("SPV_AMD_shader_ballot")
        }
        _ => false,
    };
    if !is_free {
        capabilities(c, entry, kind.spec().name, word)?;
    }
    availability(c, entry, kind.spec().name, word)
}

fn subject(kind: &str, entry: &Entry) -> String {
    format!("{kind} {}", entry.name).trim_start().into()
}

#[inline]
pub fn capabilities(c: &Context, entry: &Entry, kind: &str, word: usize) -> Checked {
    let any_of = entry.requires.capabilities;
    if c.allows_any(any_of) {
        return Ok(());
    }
    Err(missing_capability(c, any_of, &subject(kind, entry), word))
}

#[cold]
pub fn missing_capability(c: &Context, any_of: &[u32], subject: &str, word: usize) -> Box<Diagnostic> {
    let names: Vec<_> = any_of.iter().map(|&capability| EnumId::CAPABILITY.name_of(capability)).collect();
    let error = error!(MISSING_CAPABILITY, word, "{subject} needs the capability {}", names.join(" or "));
    let is_for_kernels = |capability: &u32| NOT_IN_VULKAN.iter().any(|&known| known as u32 == *capability);
    let suited = any_of.iter().find(|it| is_for_kernels(it) == c.has(Capability::Kernel));
    let suited = suited
        .or(any_of.first().filter(|_| c.has(Capability::Kernel) && names != ["Shader"] || !c.features.has_base()));
    match suited.map(|&capability| EnumId::CAPABILITY.name_of(capability)) {
        Some(name) => c.offer_line(*error, Op::Capability, &format!("OpCapability {name}")),
        None => error,
    }
}

#[inline]
fn availability(c: &Context, entry: &Entry, kind: &str, word: usize) -> Checked {
    let needs = entry.requires;
    if let Some(last) = needs.last_version.filter(|&last| last < c.version) {
        let cure = match entry.name {
            "BufferBlock" => "decorate the struct Block, and give its variable the StorageBuffer storage class".into(),
            _ => format!("do without it, or compile for SPIR-V {last}"),
        };
        fail!(
            VERSION, word, "{} ended with SPIR-V {last}, and the module is {}", subject(kind, entry), c.version;
            "{cure}"
        );
    }
    if needs.first_version.is_some_and(|first| first <= c.version)
        || needs.extensions.iter().any(|extension| c.allows_extension(extension))
    {
        return Ok(());
    }
    match (needs.extensions, needs.first_version) {
        ([], None) => Ok(()),
        ([], Some(first)) => fail!(
            VERSION, word, "{} needs SPIR-V {first}, and the module is {}", subject(kind, entry), c.version;
            "compile for SPIR-V {first} or newer; in assembly, write `; Version: {first}` at the top"
        ),
        (extensions, first) => Err(missing_extension(c, extensions, first, &subject(kind, entry), word)),
    }
}

#[cold]
fn missing_extension(
    c: &Context,
    any_of: &[&str],
    core: Option<Version>,
    subject: &str,
    word: usize,
) -> Box<Diagnostic> {
    let or_core = core.map(|version| format!(", or SPIR-V {version}")).unwrap_or_default();
    let error = error!(MISSING_EXTENSION, word, "{subject} needs the extension {}{or_core}", any_of.join(" or "));
    c.offer_line(*error, Op::Extension, &format!("OpExtension \"{}\"", any_of[0]))
}

/// What declaring a capability, an extension or an instruction set needs in turn.
fn declaration(c: &Context, inst: Inst) -> Checked {
    match inst.op() {
        Op::Capability if c.is_vulkan => {
            let (capability, word) = (view::Capability(inst).kind(), inst.at(view::Capability::KIND));
            ensure!(
                capability != Capability::Linkage || c.options.is_link_input, ENVIRONMENT, word,
                "Vulkan does not take modules with the capability Linkage";
                "link the module first, so that no import or export is left"
            );
            ensure!(
                !capability.is_any(&NOT_IN_VULKAN), ENVIRONMENT, word, "Vulkan does not have the capability {capability}";
                "do without it, or choose the environment that the module is for"
            );
        }
        Op::Extension => {
            for (name, first) in EXTENSION_VERSIONS {
                ensure!(
                    c.version >= first || view::Extension(inst).text() != name.as_bytes(),
                    VERSION, inst.offset, "{name} needs SPIR-V {first}, and the module is {}", c.version;
                    "compile for SPIR-V {first} or newer"
                );
            }
        }
        Op::ExtInstImport => {
            const EXTENSION: &str = "SPV_KHR_non_semantic_info";
            let is_allowed = c.version >= Version::V1_6 || c.allows_extension(EXTENSION);
            if !is_allowed && view::Text(inst).bytes().starts_with(b"NonSemantic.") {
                let subject = "a NonSemantic instruction set";
                return Err(missing_extension(c, &[EXTENSION], Some(Version::V1_6), subject, inst.offset));
            }
        }
        _ => {}
    }
    Ok(())
}
