//! One test for each case in `data/rules.txt`, whose first lines explain the format.

use libtest_mimic::{Arguments, Trial};
use spvld_check::{Options, check};
use spvld_spv::{Section, asm, grammar::OPCODES};
use spvld_tests::{data, oracle, read};

const MARK: &str = "; <- ";

const TYPES: &str = "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%bool = OpTypeBool\n%int = OpTypeInt 32 1
%uint = OpTypeInt 32 0\n%float = OpTypeFloat 32\n%vec2 = OpTypeVector %float 2\n%vec3 = OpTypeVector %float 3
%vec4 = OpTypeVector %float 4\n%mat2 = OpTypeMatrix %vec2 2\n%true = OpConstantTrue %bool\n%i0 = OpConstant %int 0
%u0 = OpConstant %uint 0\n%u1 = OpConstant %uint 1\n%u2 = OpConstant %uint 2\n%f1 = OpConstant %float 1
%v2 = OpConstantNull %vec2\n%v4 = OpConstantNull %vec4";

fn section(line: &str) -> Section {
    let words: Vec<_> = line.split(';').next().unwrap().split_whitespace().collect();
    match OPCODES.iter().find(|spec| words.contains(&spec.name)) {
        _ if line.starts_with(' ') => Section::Functions,
        Some(spec) if spec.name == "OpVariable" => Section::Globals,
        spec => spec.unwrap_or_else(|| panic!("no opcode in `{line}`")).section,
    }
}

fn module(heading: &str, lines: &[&str]) -> String {
    let has = |text: &str| lines.iter().any(|line| line.contains(text));
    let version = heading.split([' ', ',']).find(|word| word.starts_with("1.")).unwrap_or("1.3");
    let (stage, mode) = match heading.split([' ', ',']).find(|word| ["Vertex", "GLCompute"].contains(word)) {
        Some("Vertex") => ("Vertex", ""),
        Some(stage) => (stage, "OpExecutionMode %main LocalSize 1 1 1"),
        None => ("Fragment", "OpExecutionMode %main OriginUpperLeft"),
    };
    let is_io = |line: &&&str| line.contains("OpVariable") && (line.contains(" Input") || line.contains(" Output"));
    let listed: Vec<_> = lines.iter().filter(is_io).map(|line| line.split(' ').next().unwrap()).collect();
    let entry = format!("OpEntryPoint {stage} %main \"main\" {}\n{mode}", listed.join(" "));
    let entry = if has("OpEntryPoint") { "" } else { &entry };
    let base = format!("OpCapability Shader\n%glsl = OpExtInstImport \"GLSL.std.450\"\n{entry}\n{TYPES}");
    let model = (!has("OpMemoryModel")).then_some("OpMemoryModel Logical GLSL450");
    let start = [" %main = OpFunction %void None %fn", " %top = OpLabel"];
    let all = base.lines().filter(|line| !line.is_empty()).chain(model).chain(start).chain(lines.iter().copied());
    let mut all: Vec<_> = all.chain([" OpReturn", " OpFunctionEnd"]).collect();
    all.sort_by_key(|line| section(line));
    format!("; Version: {version}\n{}\n", all.join("\n"))
}

fn run(heading: &str, lines: &[&str]) {
    let text = module(heading, lines);
    let env = heading.split([' ', ',']).find(|word| word.starts_with("vulkan")).unwrap_or("spv1.6");
    let object = asm::assemble("case", &text);
    assert!(object.is_readable(), "{:?}", object.diagnostics(0));
    let found = check(&object, &Options { target_env: env.parse().ok(), ..Options::default() });
    let line_of = |at| object.line_column(at).map_or(0, |place| place.line);
    let placed: Vec<_> = found.iter().map(|it| (it.code.name, line_of(&it.labels[0].place.at))).collect();
    let marked = text.lines().zip(1..).filter_map(|(line, number)| Some((line.split_once(MARK)?.1, number)));
    let marked: Vec<_> = marked.collect();
    let said: Vec<_> = found.iter().map(ToString::to_string).collect();
    assert_eq!(placed, marked, "{said:?}");
    let verdict = oracle::validate(object.module.bytes(), env);
    assert_eq!(verdict.is_ok(), marked.is_empty(), "spirv-val disagrees: {verdict:?}");
}

fn main() {
    let text: &str = String::from_utf8(read(data("rules.txt"))).unwrap().leak();
    let cases = text.split("\n== ").skip(1).map(|case| {
        let mut lines = case.lines().filter(|line| !line.is_empty());
        let (heading, lines) = (lines.next().unwrap(), lines.collect::<Vec<_>>());
        Trial::test(heading, move || {
            run(heading, &lines);
            Ok(())
        })
    });
    let every_code = Trial::test("every code has a case", || {
        // These need a module that the skeleton cannot make, and are in suite/check.
        let elsewhere = ["no-entry-point", "universal-limit", "partly-checked"];
        let is_tested = |name: &&str| text.contains(&format!("{MARK}{name}\n")) || elsewhere.contains(name);
        let untested: Vec<_> =
            spvld_check::codes::ALL.iter().map(|code| code.name).filter(|it| !is_tested(it)).collect();
        if untested.is_empty() { Ok(()) } else { Err(format!("{untested:?}").into()) }
    });
    libtest_mimic::run(&Arguments::from_args(), cases.chain([every_code]).collect()).exit();
}
