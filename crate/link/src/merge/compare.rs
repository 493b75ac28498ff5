//! Walks two declarations side by side, to their first difference.

use crate::graph::{Classes, Graph, NodeId, NodeRef};
use crate::load::Kind;
use crate::merge::intern::value_of;
use hashbrown::HashMap;
use spvld_analysis::identity::{Annotations, Detail};
use spvld_spv::annotations::Decorated;
use spvld_spv::grammar::{self, EnumId};
use spvld_spv::spirv::{Decoration, Op};
use spvld_spv::view::{FunctionType, StructType};
use spvld_spv::{Enumerant, Inst, Module, Operand, Place, view};
use std::fmt;

/// The first place where two declarations differ.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The way down to it, such as `parameter 1`, `pointee`, `member 0`, `array length`.
    pub path: Vec<String>,
    /// What each side has there, such as `3` and `4`.
    pub left: String,
    pub right: String,
    pub left_place: Place,
    pub right_place: Place,
}

impl Difference {
    pub(crate) fn new(path: Option<String>, (a, b): Pair, left: String, right: String) -> Box<Self> {
        Box::new(Self { path: path.into_iter().collect(), left, right, left_place: a.place(), right_place: b.place() })
    }

    /// One sentence, given what to call each side.
    pub fn describe(&self, left: &str, right: &str) -> String {
        let path = if self.path.is_empty() { String::new() } else { format!("{}: ", self.path.join(" → ")) };
        format!("{path}{} {left}, {} {right}", self.left, self.right)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.describe("here", "there"))
    }
}

pub type Pair<'a> = (NodeRef<'a>, NodeRef<'a>);

#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    Count,
    Ignore,
}

/// The steps of a path that are spelled out at each of its ends.
const PATH_ENDS: usize = 8;

/// If two declarations are equal, the pairs that must merge to make them one.
pub type Compared = Result<Vec<(NodeId, NodeId)>, Box<Difference>>;

/// The pairs that earlier comparisons found to differ deep down, so that many of one type take no longer than one.
#[derive(Debug, Default)]
pub struct Differing {
    /// Each with the number of its difference.
    pairs: HashMap<(NodeId, NodeId), usize>,
    /// With only the last steps of their paths.
    differences: Vec<Difference>,
}

impl Differing {
    fn get(&self, pair: (NodeId, NodeId)) -> Option<Box<Difference>> {
        Some(Box::new(self.differences[*self.pairs.get(&pair)?].clone()))
    }

    /// `difference` was found at visit `at`. A pair that is near it keeps its whole path, by not being noted.
    fn note(&mut self, visits: &[Visit], at: usize, difference: &Difference) {
        let near = if self.pairs.contains_key(&(visits[at].0, visits[at].1)) { 0 } else { 2 * PATH_ENDS };
        let above = std::iter::successors(Some(at), |&at| (at != 0).then(|| visits[at].2));
        let before = self.pairs.len();
        self.pairs.extend(above.skip(near + 1).map(|at| ((visits[at].0, visits[at].1), self.differences.len())));
        if self.pairs.len() > before {
            let last = difference.path.iter().skip(difference.path.len().saturating_sub(PATH_ENDS)).cloned();
            self.differences
                .push(Difference { path: ["…".into()].into_iter().chain(last).collect(), ..difference.clone() });
        }
    }
}

/// Two nodes, with the visit that led to them, and through which operand.
type Visit = (NodeId, NodeId, usize, usize);

/// Compares two types or constants.
pub fn compare(graph: &Graph, classes: &Classes, start: Pair, names: Names, known: &mut Differing) -> Compared {
    let mut visits: Vec<Visit> = vec![(start.0.id, start.1.id, 0, 0)];
    // Pairs under way count as equal, which ends the walk around a cycle.
    let mut assumed = HashMap::new();
    let mut to_merge = Vec::new();
    let mut next = 0;
    while let Some(&(a, b, ..)) = visits.get(next) {
        let roots = (assumed_root(&mut assumed, classes.of(a)), assumed_root(&mut assumed, classes.of(b)));
        if roots.0 != roots.1 {
            let pair = (graph.node(a), graph.node(b));
            if let Some(mut difference) = known.get((a, b)).or_else(|| own_difference(pair, names)) {
                difference.path.splice(..0, path_to(graph, &visits, next));
                known.note(&visits, next, &difference);
                return Err(difference);
            }
            assumed.insert(roots.0, roots.1);
            to_merge.push((a, b));
            visits.extend(pair.0.refs().zip(pair.1.refs()).enumerate().map(|(index, (a, b))| (a, b, next, index)));
        }
        next += 1;
    }
    Ok(to_merge)
}

fn assumed_root(assumed: &mut HashMap<NodeId, NodeId>, mut node: NodeId) -> NodeId {
    let root = std::iter::successors(Some(node), |node| assumed.get(node).copied()).last().unwrap_or(node);
    while node != root {
        node = assumed.insert(node, root).unwrap_or(root);
    }
    root
}

fn path_to(graph: &Graph, visits: &[Visit], mut at: usize) -> Vec<String> {
    let mut steps = Vec::new();
    while at != 0 {
        let (.., parent, operand) = visits[at];
        steps.push((visits[parent].0, operand));
        at = parent;
    }
    let spell = |(index, &(node, operand)): (usize, &(NodeId, usize))| match index.min(steps.len() - 1 - index) {
        ..PATH_ENDS => Some(step(graph.node(node), operand)),
        _ => (index == PATH_ENDS).then(|| "…".into()),
    };
    steps.iter().rev().enumerate().filter_map(spell).collect()
}

/// What the reference number `index` of `node` is to it.
fn step(node: NodeRef, index: usize) -> String {
    match (node.inst().op(), index) {
        _ if index >= node.operands().len() => "decoration".into(),
        (Op::TypeFunction, 0) => "return type".into(),
        (Op::TypeFunction, _) => format!("parameter {index}"),
        (Op::TypeStruct, _) => member(node, index as u32),
        (Op::TypePointer, _) => "pointee".into(),
        (Op::TypeArray, 1) => "array length".into(),
        (Op::TypeArray | Op::TypeRuntimeArray, _) => "element".into(),
        (Op::TypeVector, _) => "component".into(),
        (Op::TypeMatrix, _) => "column".into(),
        (_, 0) if node.inst().result_type().is_some() => "type".into(),
        _ => format!("operand {index}"),
    }
}

fn member(structure: NodeRef, index: u32) -> String {
    match structure.input.module().member_name(structure.result(), index) {
        Some(name) => format!("member {index} ({name})"),
        None => format!("member {index}"),
    }
}

fn spell(node: NodeRef) -> String {
    match node.kind {
        Kind::Type => node.type_name(),
        Kind::Constant if node.inst().op() == Op::SpecConstant => format!("specialization constant {}", value_of(node)),
        Kind::Constant => value_of(node),
        Kind::String | Kind::Set => format!("\"{}\"", view::Text(node.inst()).text()),
        _ => node.label(),
    }
}

/// How two nodes differ, leaving aside what they refer to.
fn own_difference(pair @ (a, b): Pair, names: Names) -> Option<Box<Difference>> {
    if a.merges && b.merges && a.key() == b.key() {
        return None;
    }
    let whole = || Difference::new(None, pair, spell(a), spell(b));
    let literals = |node: NodeRef| {
        let module = node.input.module();
        node.words.range().map(|word| (!module.is_id(word)).then(|| module.words()[word])).collect::<Vec<_>>()
    };
    if !a.merges || !b.merges || a.inst().op() != b.inst().op() {
        return Some(whole());
    }
    if literals(a) != literals(b) {
        return Some(literal_difference(pair).unwrap_or_else(whole));
    }
    decoration_difference(pair, |_| true).or_else(|| name_difference(pair).filter(|_| names == Names::Count))
}

fn literal_difference(pair @ (a, b): Pair) -> Option<Box<Difference>> {
    let counts = |noun: &str, first: usize| {
        let count = |node: NodeRef| spvld_spv::wording::counted(node.inst().words.len() - first, noun);
        Some(Difference::new(None, pair, count(a), count(b)))
    };
    match a.inst().op() {
        Op::TypeFunction => counts("parameter", FunctionType::PARAMETERS),
        Op::TypeStruct => counts("member", StructType::MEMBERS),
        Op::TypePointer | Op::TypeUntypedPointerKHR | Op::TypeImage => {
            let (left, right) =
                (literal_operands(a.input.module(), a.inst()), literal_operands(b.input.module(), b.inst()));
            let ((operand, left), (_, right)) = left.into_iter().zip(right).find(|(left, right)| left.1 != right.1)?;
            let name = match operand.kind {
                grammar::Kind::Enum(EnumId::STORAGE_CLASS) => "storage class",
                grammar::Kind::Enum(kind) => kind.spec().name,
                _ => operand.name,
            };
            Some(Difference::new(Some(name.into()), pair, left, right))
        }
        _ => None,
    }
}

fn literal_operands(module: &Module, inst: Inst) -> Vec<(Operand, String)> {
    let mut literals = Vec::new();
    _ = module.for_each_operand(inst, |operand| match operand.kind {
        grammar::Kind::Enum(kind) if !kind.spec().is_mask => {
            literals.push((operand, kind.name_of(inst.word(operand.index)).into()))
        }
        grammar::Kind::String => literals.push((operand, format!("\"{}\"", inst.string(operand.index)))),
        kind if !kind.is_id() => literals.push((operand, inst.word(operand.index).to_string())),
        _ => {}
    });
    literals
}

/// A decoration: its member and kind, its text, and its place.
type Spelled = ((Option<u32>, Enumerant<Decoration>), String, Place);

/// The first decoration, among those that `counts`, that only one side has or that has another value on each.
pub fn decoration_difference(pair @ (a, b): Pair, counts: impl Fn(Decoration) -> bool) -> Option<Box<Difference>> {
    let spelled = |node: NodeRef| -> Vec<Spelled> {
        let module = node.input.module();
        let spell = |decoration: Decorated| {
            let operands = literal_operands(module, decoration.inst).into_iter();
            let words: Vec<_> = operands
                .filter(|(operand, _)| operand.index + 1 >= decoration.first_argument)
                .map(|(_, text)| text)
                .collect();
            ((decoration.member, decoration.kind), words.join(" "), node.input.place(decoration.inst.offset))
        };
        let annotations = annotations_of(node);
        annotations
            .identifying(Detail::Names)
            .filter(|found| found.kind.known().is_none_or(&counts))
            .map(spell)
            .collect()
    };
    let (left, right) = (spelled(a), spelled(b));
    let at = (0..left.len().max(right.len()))
        .find(|&at| left.get(at).map(|d| (d.0, &d.1)) != right.get(at).map(|d| (d.0, &d.1)))?;
    let which = left.get(at).into_iter().chain(right.get(at)).map(|decoration| decoration.0).min()?;
    let side = |decorations: &[Spelled], node: NodeRef| match decorations.get(at) {
        Some((found, text, place)) if *found == which => (text.clone(), place.clone()),
        _ => (format!("no {}", which.1), node.place()),
    };
    let ((left, left_place), (right, right_place)) = (side(&left, a), side(&right, b));
    let path = which.0.map(|index| member(a, index));
    Some(Box::new(Difference { left_place, right_place, ..*Difference::new(path, pair, left, right) }))
}

fn name_difference(pair @ (a, b): Pair) -> Option<Box<Difference>> {
    let names = |node: NodeRef| -> std::collections::BTreeMap<Option<u32>, String> {
        annotations_of(node).names.iter().map(|name| (name.member(), name.text().into_owned())).collect()
    };
    let (left, right) = (names(a), names(b));
    let which = *left.keys().chain(right.keys()).filter(|which| left.get(which) != right.get(which)).min()?;
    let spell = |name: Option<&String>| name.map_or("no name".into(), |name| format!("the name \"{name}\""));
    let path = which.map(|index| format!("member {index}"));
    (a.inst().op() == Op::TypeStruct)
        .then(|| Difference::new(path, pair, spell(left.get(&which)), spell(right.get(&which))))
}

fn annotations_of(node: NodeRef<'_>) -> Annotations<'_> {
    let (module, mut annotations) = (node.input.module(), Annotations::default());
    annotations.load(module, &module.annotations()[node.annotations.range()]);
    annotations
}
