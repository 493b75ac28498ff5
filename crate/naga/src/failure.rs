//! Why naga did not accept a copy, and whose fault that is.

use naga::front::spv::Error as ReadError;
use naga::valid::*;
use spvld_spv::grammar::{self, EnumId};
use std::error::Error;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub blame: Blame,
    pub reason: String,
    /// The offset of the real instruction.
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blame {
    /// No valid module fails so.
    Module,
    /// An invalid module fails so, and so may a valid one that naga misreads.
    Doubtful,
    /// naga lacks a feature.
    Naga,
    /// The rule is WebGPU's, not SPIR-V's.
    WebGpu,
}

impl Failure {
    pub fn rejected(reason: impl Into<String>, offset: usize) -> Self {
        Self { blame: Blame::Module, reason: reason.into(), offset }
    }

    pub fn doubtful(reason: impl Into<String>, offset: usize) -> Self {
        Self { blame: Blame::Doubtful, reason: reason.into(), offset }
    }

    pub fn unsupported(reason: impl Into<String>, offset: usize) -> Self {
        Self { blame: Blame::Naga, reason: reason.into(), offset }
    }

    pub fn too_large(what: &str, offset: usize) -> Self {
        Self::unsupported(format!("too large for naga: {what}"), offset)
    }

    pub fn of_reader(error: &ReadError, offset: usize) -> Self {
        use ReadError::*;
        let lacks = |what: &str, kind: EnumId, value: u32| {
            (Blame::Naga, format!("naga lacks the {what} {}", kind.name_of(value)))
        };
        let (blame, reason) = match *error {
            UnsupportedBuiltIn(value) => lacks("built-in", EnumId::BUILT_IN, value),
            UnsupportedExecutionMode(value) => lacks("execution mode", EnumId::EXECUTION_MODE, value),
            UnsupportedStorageClass(value) => lacks("storage class", EnumId::STORAGE_CLASS, value),
            UnsupportedImageDim(value) => lacks("image dimension", EnumId::DIM, value),
            UnsupportedImageFormat(value) => lacks("image format", EnumId::IMAGE_FORMAT, value),
            UnsupportedInstruction(_, op) => {
                (Blame::Naga, format!("naga lacks {}", grammar::opcode(op as u16).map_or("it", |spec| spec.name)))
            }
            UnknownInstruction(_) | UnsupportedExtInst(_) => (Blame::Naga, "naga lacks this instruction".into()),
            InvalidTypeWidth(bytes) => {
                (Blame::Naga, format!("naga lacks {}-bit constants of this type", bytes.saturating_mul(8)))
            }
            FunctionCallCycle(_) => (Blame::Doubtful, "a function calls itself".into()),
            WrongFunctionResultType(_) | WrongFunctionArgumentType(_) | InvalidSign(_) | InvalidAccessIndex(_) => {
                (Blame::Module, error.to_string())
            }
            InvalidId(_) | InvalidParameter(_) | MissingDecoration(_) | InvalidAccessType(_) | InvalidAccess(_)
            | InvalidInnerType(_) | InvalidVectorType(_) | InvalidAsType(_) | InvalidArraySize(_) | InvalidOperand
            | InvalidTerminator | UnsupportedType(_) | InvalidIndexType(_) => (Blame::Doubtful, error.to_string()),
            _ => (Blame::Naga, format!("naga stops with: {error}")),
        };
        Self { blame, reason: without_handles(&reason), offset }
    }

    pub fn of_validator(error: &ValidationError, offset: usize) -> Self {
        let blame = match error {
            ValidationError::Function { source, .. }
            | ValidationError::EntryPoint { source: EntryPointError::Function(source), .. } => blame_function(source),
            ValidationError::EntryPoint {
                source: EntryPointError::Argument(_, source) | EntryPointError::Result(source),
                ..
            } => blame_varying(source),

            ValidationError::GlobalVariable { source: GlobalVariableError::Alignment(..), .. } => Blame::WebGpu,
            ValidationError::Type { source: TypeError::EmptyStruct | TypeError::WidthError(_), .. } => Blame::WebGpu,
            ValidationError::ConstExpression { source: ConstExpressionError::Literal(_), .. } => Blame::WebGpu,
            _ => Blame::Doubtful,
        };
        Self { blame, reason: innermost_message(error), offset }
    }
}

fn blame_function(error: &FunctionError) -> Blame {
    use {ExpressionError as Expression, FunctionError::*};
    match error {
        InvalidCall { error: CallError::ArgumentCount { .. }, .. } | InvalidIfType(_) | ConflictingSwitchCase(_) => {
            Blame::Module
        }
        InvalidArgumentPointerSpace { .. } | NonUniformControlFlow(..) => Blame::WebGpu,
        FunctionError::Expression { source, .. } => match source {
            Expression::DivideByZero | Expression::ShiftAmountTooLarge { .. } | Expression::Literal(_) => Blame::WebGpu,
            Expression::InvalidDepthSampleLevel | Expression::UnsupportedWidth(..) => Blame::WebGpu,
            _ => Blame::Doubtful,
        },
        _ => Blame::Doubtful,
    }
}

fn blame_varying(error: &VaryingError) -> Blame {
    use VaryingError::*;
    match error {
        MissingBinding | MemberMissingBinding(_) | BindingCollision { .. } | DuplicateBuiltIn(_) => Blame::Doubtful,
        InvalidBuiltInStage(_) | InvalidBuiltInType(..) | InvalidInterpolationForInteger | NotIOShareableType(_) => {
            Blame::Doubtful
        }
        _ => Blame::WebGpu,
    }
}

/// The outer messages only say which function and expression, and the place does that better.
pub(crate) fn innermost_message(error: &dyn Error) -> String {
    let innermost = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
    without_handles(&innermost.to_string())
}

/// naga's handles, such as ` [12]`, name nothing that the user can find.
fn without_handles(message: &str) -> String {
    let mut pieces = message.split(" [");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |kept, piece| match piece.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(']') {
        Some(rest) => kept + " …" + rest,
        None => kept + " [" + piece,
    })
}
