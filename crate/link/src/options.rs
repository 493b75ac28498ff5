//! The options of a link, and the one table that names them for the CLI, the page and share links.

use spvld_analysis::stages;
use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::ExecutionModel;
use spvld_spv::{Model, TargetEnv, Version};
use std::fmt;
use std::str::FromStr;

/// How to link. The default makes a finished module and drops dead code. [`FLAGS`] describes each field.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub create_library: bool,
    pub allow_partial_linkage: bool,
    pub allow_pointer_mismatch: bool,
    pub no_gc: bool,
    pub strip_debug: bool,
    pub verify_ids: bool,
    pub target_env: Option<TargetEnv>,
    pub keep: Vec<String>,
    pub imports: Vec<String>,
    pub distinct: Vec<String>,
    pub entries: Vec<NewEntry>,
    pub renames: Vec<Rename>,
}

/// One option, as users name it.
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    /// Without its dashes.
    pub name: &'static str,
    /// The placeholder for its value; `None` for a switch.
    pub value: Option<&'static str>,
    pub repeats: bool,
    pub help: &'static str,
}

const fn switch(name: &'static str, help: &'static str) -> Flag {
    Flag { name, value: None, repeats: false, help }
}

const fn list(name: &'static str, value: &'static str, help: &'static str) -> Flag {
    Flag { name, value: Some(value), repeats: true, help }
}

/// Every option that [`Options::set`] takes.
pub const FLAGS: &[Flag] = &[
    switch("create-library", "Keep every export, so that the result can be linked again"),
    switch("allow-partial-linkage", "Leave an import that no object defines as an import"),
    switch("allow-pointer-mismatch", "Cast pointer arguments whose pointee differs between import and definition"),
    switch("no-gc", "Keep dead code"),
    switch("strip-debug", "Drop names, lines and debug info"),
    switch("verify-ids", "Read the result back, and check that each ID is defined exactly once"),
    Flag {
        name: "target-env",
        value: Some("ENV"),
        repeats: false,
        help: "Refuse SPIR-V that is too new for ENV, and take from it a version or memory model that no object states",
    },
    list("keep", "SYMBOL", "Keep this export, though no entry point uses it"),
    list(
        "import",
        "[FILE:]NAME",
        "Treat the function that OpName calls NAME as a placeholder for another object's export",
    ),
    list("distinct", "NAME", "Let an object call its own GLSL function NAME, though another exports one like it"),
    list("entry", "STAGE:SYMBOL[:X,Y,Z]", "Make an exported function an entry point, with an optional workgroup size"),
    list("rename-entry", "FILE:OLD=NEW", "Rename an entry point of one input"),
];

impl Options {
    /// From command-line words that are each one piece, as share links hold them: `--no-gc`, `--keep=shade`.
    pub fn from_args(args: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, String> {
        let mut options = Self::default();
        for arg in args {
            let arg = arg.as_ref();
            let flag = arg.strip_prefix("--").ok_or_else(|| format!("`{arg}` is not an option"))?;
            let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
            options.set(name, value)?;
        }
        Ok(options)
    }

    /// Whether `arg` is an option in one piece.
    pub fn takes(arg: &str) -> bool {
        Self::from_args([arg]).is_ok()
    }

    /// Sets one of [`FLAGS`] by name. A flag that repeats adds to its list.
    pub fn set(&mut self, flag: &str, value: Option<&str>) -> Result<(), String> {
        match (flag, value) {
            ("create-library", None) => self.create_library = true,
            ("allow-partial-linkage", None) => self.allow_partial_linkage = true,
            ("allow-pointer-mismatch", None) => self.allow_pointer_mismatch = true,
            ("no-gc", None) => self.no_gc = true,
            ("strip-debug", None) => self.strip_debug = true,
            ("verify-ids", None) => self.verify_ids = true,
            ("target-env", Some(value)) => self.target_env = Some(value.parse()?),
            ("keep", Some(value)) => self.keep.push(value.into()),
            ("import", Some(value)) => self.imports.push(value.into()),
            ("distinct", Some(value)) => self.distinct.push(value.into()),
            ("entry", Some(value)) => self.entries.push(value.parse()?),
            ("rename-entry", Some(value)) => self.renames.push(value.parse()?),
            _ if !FLAGS.iter().any(|known| known.name == flag) => return Err(format!("unknown option --{flag}")),
            (_, None) => return Err(format!("--{flag} needs a value")),
            (_, Some(_)) => return Err(format!("--{flag} takes no value")),
        }
        Ok(())
    }

    /// The calls of [`Self::set`] that give these options.
    pub fn flags(&self) -> Vec<(&'static str, Option<String>)> {
        fn valued<T: ToString>(
            name: &'static str,
            values: &[T],
        ) -> impl Iterator<Item = (&'static str, Option<String>)> {
            values.iter().map(move |value| (name, Some(value.to_string())))
        }
        let switches = [
            ("create-library", self.create_library),
            ("allow-partial-linkage", self.allow_partial_linkage),
            ("allow-pointer-mismatch", self.allow_pointer_mismatch),
            ("no-gc", self.no_gc),
            ("strip-debug", self.strip_debug),
            ("verify-ids", self.verify_ids),
        ];
        (switches.into_iter().filter(|&(_, on)| on).map(|(name, _)| (name, None)))
            .chain(valued("target-env", self.target_env.as_slice()))
            .chain(valued("keep", &self.keep))
            .chain(valued("import", &self.imports))
            .chain(valued("distinct", &self.distinct))
            .chain(valued("entry", &self.entries))
            .chain(valued("rename-entry", &self.renames))
            .collect()
    }
}

/// `--entry STAGE:SYMBOL[:X,Y,Z]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewEntry {
    pub stage: ExecutionModel,
    pub symbol: String,
    pub workgroup_size: Option<[u32; 3]>,
}

/// Besides the specification's names: Vulkan's, and the file endings of GLSL.
const STAGE_NICKNAMES: &[(ExecutionModel, &[&str])] = &[
    (ExecutionModel::Vertex, &["vert"]),
    (ExecutionModel::TessellationControl, &["tesc", "hull"]),
    (ExecutionModel::TessellationEvaluation, &["tese", "domain"]),
    (ExecutionModel::Geometry, &["geom"]),
    (ExecutionModel::Fragment, &["frag", "pixel"]),
    (ExecutionModel::GLCompute, &["compute", "comp"]),
    (ExecutionModel::TaskEXT, &["task"]),
    (ExecutionModel::MeshEXT, &["mesh"]),
    (ExecutionModel::RayGenerationKHR, &["raygen", "rgen"]),
    (ExecutionModel::IntersectionKHR, &["intersection", "rint"]),
    (ExecutionModel::AnyHitKHR, &["anyhit", "rahit"]),
    (ExecutionModel::ClosestHitKHR, &["closesthit", "rchit"]),
    (ExecutionModel::MissKHR, &["miss", "rmiss"]),
    (ExecutionModel::CallableKHR, &["callable", "rcall"]),
];

fn parse_stage(text: &str) -> Result<ExecutionModel, String> {
    let text = text.replace(['_', '-'], "");
    let any_is = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(&text));
    let models = EnumId::EXECUTION_MODEL.spec().values;
    let official = models.iter().find(|model| any_is(&[model.name]) || any_is(model.aliases));
    official
        .and_then(|model| ExecutionModel::from_u32(model.number))
        .or_else(|| STAGE_NICKNAMES.iter().find(|(_, names)| any_is(names)).map(|&(stage, _)| stage))
        .ok_or_else(|| {
            format!("unknown stage `{text}`; use an execution model such as Vertex, Fragment, GLCompute or Kernel")
        })
}

/// Splits at the last colon that is not part of a `::`.
pub(crate) fn split_last_colon(text: &str) -> Option<(&str, &str)> {
    let alone = |&at: &usize| !text[..at].ends_with(':') && !text[at + 1..].starts_with(':');
    text.rmatch_indices(':').map(|(at, _)| at).find(alone).map(|at| (&text[..at], &text[at + 1..]))
}

/// Whether entry points of this stage run in workgroups.
pub(crate) fn has_workgroups(model: Model) -> bool {
    stages::WORKGROUP.or(stages::KERNEL).contains(model)
}

impl NewEntry {
    /// The extensions for mesh shading and ray tracing need SPIR-V 1.4.
    pub(crate) fn first_version(&self) -> Version {
        let is_in_core = self.stage as u32 <= ExecutionModel::Kernel as u32;
        if is_in_core { Version::V1_0 } else { Version::V1_4 }
    }
}

impl FromStr for NewEntry {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || format!("`{text}` is not STAGE:SYMBOL or STAGE:SYMBOL:X,Y,Z");
        let (stage, rest) = text.split_once(':').filter(|(_, rest)| !rest.is_empty()).ok_or_else(malformed)?;
        let stage = parse_stage(stage)?;
        let Some((symbol, size)) = split_last_colon(rest) else {
            return Ok(Self { stage, symbol: rest.into(), workgroup_size: None });
        };
        if !has_workgroups(stage.into()) {
            return Err(format!("a {stage:?} entry point has no workgroup size"));
        }
        let sizes: Option<Vec<u32>> = size.split(',').map(|n| n.trim().parse().ok().filter(|&n| n > 0)).collect();
        let size = sizes.and_then(|sizes| sizes.try_into().ok());
        let size = size.ok_or_else(|| format!("the workgroup size in `{text}` is not three positive numbers X,Y,Z"))?;
        Ok(Self { stage, symbol: symbol.into(), workgroup_size: Some(size) })
    }
}

impl fmt::Display for NewEntry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", Model::from(self.stage), self.symbol)?;
        self.workgroup_size.iter().try_for_each(|[x, y, z]| write!(f, ":{x},{y},{z}"))
    }
}

/// `--rename-entry FILE:OLD=NEW`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    /// An input's name, the end of its path, or `#N` for the Nth input.
    pub file: String,
    pub old: String,
    pub new: String,
}

impl FromStr for Rename {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.rsplit_once('=').and_then(|(from, new)| Some((split_last_colon(from)?, new)));
        match parts {
            Some(((file, old), new)) if !file.is_empty() && !new.is_empty() && !new.contains('\0') => {
                Ok(Self { file: file.into(), old: old.into(), new: new.into() })
            }
            _ => Err(format!("`{text}` is not FILE:OLD=NEW")),
        }
    }
}

impl fmt::Display for Rename {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}={}", self.file, self.old, self.new)
    }
}
