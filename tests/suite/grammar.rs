//! The generated tables against rspirv's, which another generator made from an older release of the same grammar.

use rspirv::grammar as theirs;
use spvld_spv::grammar::{self, ExtendedSet, Kind, OperandSpec, Quantifier};

/// Instructions whose operands Khronos changed after the release that rspirv has.
const CORRECTED_SINCE: [&str; 4] = [
    "OpHitObjectRecordFromQueryEXT",
    "OpReadPipeBlockingALTERA",
    "OpWritePipeBlockingALTERA",
    "OpCompositeConstructContinuedINTEL",
];

fn kind_in_rspirv(kind: Kind) -> &'static str {
    match kind {
        Kind::ResultType => "IdResultType",
        Kind::Result => "IdResult",
        Kind::Id => "IdRef",
        Kind::Scope => "IdScope",
        Kind::MemorySemantics => "IdMemorySemantics",
        Kind::Integer => "LiteralInteger",
        Kind::Float => "LiteralFloat",
        Kind::String => "LiteralString",
        Kind::TypedNumber => "LiteralContextDependentNumber",
        Kind::ExtInstNumber => "LiteralExtInstInteger",
        Kind::SpecOpcode => "LiteralSpecConstantOpInteger",
        Kind::NumberIdPair => "PairLiteralIntegerIdRef",
        Kind::IdIntegerPair => "PairIdRefLiteralInteger",
        Kind::IdPair => "PairIdRefIdRef",
        Kind::Enum(id) => id.spec().name,
    }
}

fn our_operands(operands: &[OperandSpec]) -> Vec<String> {
    let quantifier = |operand: &OperandSpec| match operand.quantifier {
        Quantifier::One => "One",
        Quantifier::Optional => "ZeroOrOne",
        Quantifier::Repeated => "ZeroOrMore",
    };
    operands.iter().map(|operand| format!("{} {}", quantifier(operand), kind_in_rspirv(operand.kind))).collect()
}

fn their_operands(operands: &[theirs::LogicalOperand]) -> Vec<String> {
    operands.iter().map(|operand| format!("{:?} {:?}", operand.quantifier, operand.kind)).collect()
}

#[test]
fn core_instructions_agree() {
    let mut differences = Vec::new();
    assert!(theirs::INSTRUCTION_TABLE.iter().count() > 800);
    for expected in theirs::INSTRUCTION_TABLE.iter() {
        let name = format!("Op{}", expected.opname);
        let ours = grammar::opcode(expected.opcode as u16).unwrap_or_else(|| panic!("{name} is missing"));
        assert!(ours.is_called(&name), "{} is {name} in rspirv", ours.name);
        if our_operands(ours.operands) != their_operands(expected.operands) {
            differences.push(name.clone());
        }
        for &capability in expected.capabilities {
            assert!(ours.requires.capabilities.contains(&(capability as u32)), "{name} lacks {capability:?}");
        }
    }
    assert_eq!(differences, CORRECTED_SINCE);
}

#[test]
fn extended_instructions_agree() {
    let sets = [
        ("GLSL.std.450", &theirs::GLSL_STD_450_INSTRUCTION_TABLE),
        ("OpenCL.std", &theirs::OPENCL_STD_100_INSTRUCTION_TABLE),
    ];
    for (set, table) in sets {
        let ours = ExtendedSet::named(set.as_bytes()).unwrap();
        assert!(table.iter().count() > 80);
        for expected in table.iter() {
            let entry = ours.get(expected.opcode.into()).unwrap();
            assert_eq!(entry.name, expected.opname);
            assert_eq!(our_operands(entry.operands), their_operands(expected.operands), "{}", entry.name);
        }
    }
}
