//! Turns Khronos's JSON grammars into the Rust tables of `spvld-spv`.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use std::{collections::HashMap, fmt::Write, fs, path::Path};

/// Where the generated tables live, from the workspace root.
pub const TABLES: &str = "crate/spv/src/grammar/generated.rs";

/// Where Khronos's files are looked for, from the workspace root.
pub const SOURCE: &str = "../shared/grammar";

/// Grammar file stem and import name. A name that ends in a dot is followed by a version.
const EXTENDED_SETS: &[(&str, &str)] = &[
    ("glsl.std.450", "GLSL.std.450"),
    ("opencl.std.100", "OpenCL.std"),
    ("debuginfo", "DebugInfo"),
    ("opencl.debuginfo.100", "OpenCL.DebugInfo.100"),
    ("nonsemantic.shader.debuginfo", "NonSemantic.Shader.DebugInfo."),
    ("nonsemantic.clspvreflection", "NonSemantic.ClspvReflection."),
    ("nonsemantic.vkspreflection", "NonSemantic.VkspReflection."),
    ("nonsemantic.graph.debuginfo", "NonSemantic.Graph.DebugInfo."),
    ("nonsemantic.debugbreak", "NonSemantic.DebugBreak"),
    ("nonsemantic.debugprintf", "NonSemantic.DebugPrintf"),
    ("spv-amd-gcn-shader", "SPV_AMD_gcn_shader"),
    ("spv-amd-shader-ballot", "SPV_AMD_shader_ballot"),
    ("spv-amd-shader-explicit-vertex-parameter", "SPV_AMD_shader_explicit_vertex_parameter"),
    ("spv-amd-shader-trinary-minmax", "SPV_AMD_shader_trinary_minmax"),
    ("tosa.001000.1", "TOSA.001000.1"),
    ("arm.motion-engine.100", "Arm.MotionEngine.100"),
    ("arm.experimental-ml-operations", "Arm.ExperimentalMLOperations."),
];

#[derive(Deserialize)]
struct Grammar {
    instructions: Vec<Entry>,
    #[serde(default)]
    operand_kinds: Vec<OperandKind>,
}

/// An instruction or an enumerant: the grammar describes both alike.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    #[serde(alias = "opname", alias = "enumerant")]
    name: String,
    #[serde(alias = "opcode")]
    value: serde_json::Value,
    class: String,
    #[serde(alias = "parameters")]
    operands: Vec<Operand>,
    aliases: Vec<String>,
    capabilities: Vec<String>,
    extensions: Vec<String>,
    version: serde_json::Value,
    last_version: Option<String>,
}

#[derive(Deserialize)]
struct Operand {
    kind: String,
    quantifier: Option<String>,
    name: Option<String>,
}

#[derive(Deserialize)]
struct OperandKind {
    kind: String,
    category: String,
    #[serde(default)]
    enumerants: Vec<Entry>,
}

impl Entry {
    fn number(&self) -> Result<u32> {
        Ok(match self.value.as_str() {
            Some(text) => match text.strip_prefix("0x") {
                Some(hex) => u32::from_str_radix(hex, 16)?,
                None => text.parse()?,
            },
            None => u32::deserialize(&self.value)?,
        })
    }

    /// The section of the logical layout (specification, 2.4), which the grammar does not record.
    fn section(&self) -> &'static str {
        let name = self.name.trim_start_matches("Op");
        match name {
            "Capability" | "ConditionalCapabilityINTEL" => "Capabilities",
            "Extension" | "ConditionalExtensionINTEL" => "Extensions",
            "ExtInstImport" => "Imports",
            "MemoryModel" | "SamplerImageAddressingModeNV" => "MemoryModel",
            "EntryPoint" | "ConditionalEntryPointINTEL" => "EntryPoints",
            "ExecutionMode" | "ExecutionModeId" => "ExecutionModes",
            "String" | "Source" | "SourceContinued" | "SourceExtension" => "Sources",
            "Name" | "MemberName" => "Names",
            "ModuleProcessed" => "Processes",
            _ if self.class == "Annotation" || name.starts_with("Alias") => "Annotations",
            "AsmTargetINTEL" | "AsmINTEL" | "GraphConstantARM" => "Globals",
            _ if ["Type", "Constant", "SpecConstant"].iter().any(|start| name.starts_with(start)) => "Globals",
            _ => "Functions",
        }
    }
}

#[derive(Default)]
struct Writer {
    capabilities: HashMap<String, u32>,
    /// Index in `ENUMS` by name. An extended set's kinds shadow earlier ones of the same name.
    enums: HashMap<String, usize>,
    enum_rows: Vec<String>,
    /// Operand lists and requirements repeat, so each distinct one is written once.
    shared: HashMap<String, String>,
    statics: String,
}

impl Writer {
    fn share(&mut self, prefix: &str, ty: &str, value: String) -> String {
        let next = format!("{prefix}{}", self.shared.len());
        let name = self.shared.entry(value).or_insert_with_key(|value| {
            self.statics += &format!("static {next}: {ty} = {value};\n");
            next
        });
        format!("&{name}")
    }

    fn kind(&self, name: &str) -> Result<String> {
        let simple = match name {
            "IdResultType" => "ResultType",
            "IdResult" => "Result",
            "IdRef" => "Id",
            "IdScope" => "Scope",
            "IdMemorySemantics" => "MemorySemantics",
            "LiteralInteger" => "Integer",
            "LiteralFloat" => "Float",
            "LiteralString" => "String",
            "LiteralContextDependentNumber" => "TypedNumber",
            "LiteralExtInstInteger" => "ExtInstNumber",
            "LiteralSpecConstantOpInteger" => "SpecOpcode",
            "PairLiteralIntegerIdRef" => "NumberIdPair",
            "PairIdRefLiteralInteger" => "IdIntegerPair",
            "PairIdRefIdRef" => "IdPair",
            _ => match self.enums.get(name) {
                Some(index) => return Ok(format!("K::Enum(EnumId({index}))")),
                None => bail!("unknown operand kind {name}"),
            },
        };
        Ok(format!("K::{simple}"))
    }

    fn operands(&mut self, operands: &[Operand]) -> Result<String> {
        let mut rows = Vec::new();
        for operand in operands {
            let constructor = match operand.quantifier.as_deref() {
                Some("?") => "optional",
                Some("*") => "repeated",
                _ => "one",
            };
            let name = operand.name.as_deref().unwrap_or("").lines().next().unwrap_or("").replace('\'', "");
            rows.push(format!(
                "{constructor}({}, {:?})",
                self.kind(&operand.kind)?,
                name.trim_end_matches([',', '+', ' '])
            ));
        }
        Ok(self.share("O", &format!("[OperandSpec; {}]", rows.len()), format!("[{}]", rows.join(", "))))
    }

    fn requirements(&mut self, entry: &Entry) -> Result<String> {
        let version = |text: &str| format!("Some(Version::new({}))", text.replace('.', ", "));
        let first = match entry.version.as_str() {
            Some("None") => "None".to_owned(),
            text => version(text.unwrap_or("1.0")),
        };
        let last = entry.last_version.as_deref().map_or("None".to_owned(), version);
        let capabilities =
            entry.capabilities.iter().map(|name| self.capabilities.get(name).context("unknown capability"));
        let capabilities: Vec<_> = capabilities.collect::<Result<_>>()?;
        Ok(self.share(
            "R",
            "Requirements",
            format!("needs({first}, {last}, &{capabilities:?}, &{:?})", entry.extensions),
        ))
    }

    /// One row per entry, sorted by number. `placed` adds the class and section that only core instructions have.
    fn entries(&mut self, entries: &[Entry], placed: bool) -> Result<String> {
        let mut rows = Vec::new();
        for entry in entries {
            let (number, operands, needs) =
                (entry.number()?, self.operands(&entry.operands)?, self.requirements(entry)?);
            let mut row = format!("entry({:?}, {number}, {operands}, {needs}, &{:?})", entry.name, entry.aliases);
            if placed {
                let op = spirv::Op::from_u32(number).unwrap_or(spirv::Op::Nop);
                row = format!("opcode({row}, Op::{op:?}, {:?}, S::{})", entry.class, entry.section());
            }
            rows.push((number, format!("    {row},\n")));
        }
        rows.sort_by_key(|row| row.0);
        Ok(format!("[\n{}]", rows.into_iter().map(|row| row.1).collect::<String>()))
    }

    fn declare_enums(&mut self, grammar: &Grammar) -> Result<()> {
        let kinds: Vec<_> = grammar.operand_kinds.iter().filter(|kind| kind.category.ends_with("Enum")).collect();
        let first = self.enum_rows.len();
        self.enums.extend(kinds.iter().enumerate().map(|(index, kind)| (kind.kind.clone(), first + index)));
        for kind in kinds {
            let (values, is_mask) = (self.entries(&kind.enumerants, false)?, kind.category == "BitEnum");
            self.enum_rows
                .push(format!("EnumSpec {{ name: {:?}, is_mask: {is_mask}, values: &{values} }},\n", kind.kind));
        }
        Ok(())
    }
}

fn upper_snake(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut out = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let next_to_lower =
            || letters[index - 1].is_lowercase() || letters.get(index + 1).is_some_and(|c| c.is_lowercase());
        if index > 0 && letter.is_uppercase() && next_to_lower() {
            out.push('_');
        }
        out.push(letter.to_ascii_uppercase());
    }
    out
}

fn generators(registry: &str) -> Result<String> {
    let registry = roxmltree::Document::parse(registry)?;
    let vendors =
        registry.descendants().find(|node| node.attribute("type") == Some("vendor")).context("no vendor list")?;
    let mut rows = String::new();
    for id in vendors.children().filter(|node| node.has_tag_name("id")) {
        let name: Vec<_> = ["vendor", "tool"].iter().filter_map(|&key| id.attribute(key)).collect();
        writeln!(rows, "    ({}, {:?}),", id.attribute("value").context("no value")?, name.join(" "))?;
    }
    Ok(rows)
}

/// The source of [`TABLES`], from a folder with SPIRV-Headers' grammar files and `spir-v.xml`.
pub fn generate(folder: &Path) -> Result<String> {
    let text = |name: &str| {
        fs::read_to_string(folder.join(name)).with_context(|| format!("reading {name} in {}", folder.display()))
    };
    let grammar =
        |stem: &str| Ok::<Grammar, anyhow::Error>(serde_json::from_str(&text(&format!("{stem}.grammar.json"))?)?);
    let core = grammar("spirv.core")?;
    let mut writer = Writer::default();
    for entry in core.operand_kinds.iter().filter(|kind| kind.kind == "Capability").flat_map(|kind| &kind.enumerants) {
        for name in entry.aliases.iter().chain([&entry.name]) {
            writer.capabilities.insert(name.clone(), entry.number()?);
        }
    }
    writer.declare_enums(&core)?;

    let mut out = String::from(
        "// Generated by `cargo xtask grammar` from Khronos's SPIRV-Headers (MIT, copyright The Khronos Group Inc.). Do not edit.\n\n\
         use super::{EnumId, EnumSpec, ExtendedSet, Kind as K, OpcodeSpec, OperandSpec, Requirements, Section as S};\n\
         use super::rows::{entry, needs, one, opcode, optional, repeated};\nuse crate::{Version, spirv::Op};\n\nimpl EnumId {\n",
    );
    for kind in &core.operand_kinds {
        if let Some(index) = writer.enums.get(&kind.kind) {
            writeln!(out, "    pub const {}: Self = Self({index});", upper_snake(&kind.kind))?;
        }
    }
    let opcodes = writer.entries(&core.instructions, true)?;
    writeln!(out, "}}\n\npub static OPCODES: [OpcodeSpec; {}] = {opcodes};\n", core.instructions.len())?;
    writeln!(out, "pub static EXTENDED_SETS: &[ExtendedSet] = &[")?;
    for (stem, name) in EXTENDED_SETS {
        let set = grammar(&format!("extinst.{stem}"))?;
        if !name.starts_with("NonSemantic.") {
            writer.declare_enums(&set)?;
        }
        let instructions = writer.entries(&set.instructions, false)?;
        writeln!(out, "ExtendedSet {{ name: {name:?}, instructions: &{instructions} }},")?;
    }
    writeln!(out, "];\n\npub static ENUMS: &[EnumSpec] = &[\n{}];\n", writer.enum_rows.concat())?;
    writeln!(out, "pub static GENERATORS: &[(u16, &str)] = &[\n{}];\n", generators(&text("spir-v.xml")?)?)?;
    Ok(out + &writer.statics)
}

#[cfg(test)]
mod tests {
    #[test]
    #[ignore = "needs ../shared/grammar"]
    fn committed_tables_are_what_the_grammar_gives() {
        let source = spvld_tests::shared("grammar");
        let committed = std::fs::read_to_string(crate::root().join(super::TABLES)).unwrap();
        assert!(super::generate(&source).unwrap() == committed, "run `cargo xtask grammar`");
    }
}
