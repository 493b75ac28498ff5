//! Order: puts what is live in the order of the logical layout, and numbers it.

use crate::graph::{Classes, Graph, NodeId, NodeRef};
use crate::load::Kind;
use crate::mark::live::Liveness;
use crate::merge::signatures::Bridge;
use crate::report::{Report, offer};
use crate::steps::Done;
use crate::{LinkError, codes, debug_info};
use hashbrown::HashMap;
use spvld_spv::limits::{PORTABLE_GLOBAL_VARIABLES, PORTABLE_ID_BOUND};
use spvld_spv::spirv::Op;
use spvld_spv::wording::{counted, listed};
use spvld_spv::{Diagnostic, Id};

#[derive(Clone, Copy, Debug)]
pub enum Global {
    Node(NodeId),
    ForwardPointer(NodeId),
}

/// Every live node, in input order except where an operand must come first.
#[derive(Default)]
pub struct Order {
    pub sets: Vec<NodeId>,
    pub strings: Vec<NodeId>,
    pub aliases: Vec<NodeId>,
    pub globals: Vec<Global>,
    pub declarations: Vec<NodeId>,
    pub bridges: Vec<Bridge>,
    pub definitions: Vec<NodeId>,
    /// What must follow the functions: reflection data about them, and graphs.
    pub trailer: Vec<NodeId>,
}

impl Order {
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + Clone {
        let globals = self.globals.iter().filter_map(|global| match *global {
            Global::Node(node) => Some(node),
            Global::ForwardPointer(_) => None,
        });
        (self.sets.iter().chain(&self.strings).chain(&self.aliases).copied().chain(globals))
            .chain(self.declarations.iter().copied())
            .chain(self.bridges.iter().map(|bridge| bridge.import))
            .chain(self.definitions.iter().chain(&self.trailer).copied())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    Open,
    Placed,
    Trailing,
}

struct Sorter<'a> {
    graph: &'a Graph,
    classes: &'a Classes,
    live: &'a Liveness,
    /// The pointers that an input announced, and whether the result has done so yet.
    forward_pointers: HashMap<NodeId, bool>,
    states: Vec<State>,
    order: Order,
    circle: Option<Diagnostic>,
}

pub fn order(
    graph: &Graph,
    classes: &Classes,
    live: &Liveness,
    bridges: &[Bridge],
    report: &mut Report,
) -> Result<Done<(Order, Numbering)>, LinkError> {
    let order = sort(graph, classes, live, bridges, report);
    let numbering = number(graph, classes, &order);
    check_size(graph, &order, &numbering, report);
    report.stop_on_errors()?;
    let ids = counted(numbering.bound as usize - 1, "ID");
    Ok(Done { value: (order, numbering), summary: format!("sorted into the logical layout, {ids} numbered") })
}

fn sort(graph: &Graph, classes: &Classes, live: &Liveness, bridges: &[Bridge], report: &mut Report) -> Order {
    let announced =
        graph.inputs().flat_map(|input| input.unit.forward_pointers.iter().map(move |&local| input.node_id(local)));
    let forward_pointers = announced.map(|pointer| (classes.of(pointer), false)).collect();
    let states = vec![State::Waiting; graph.node_count()];
    let mut sorter = Sorter { graph, classes, live, forward_pointers, states, order: Order::default(), circle: None };
    let mut stack = Vec::new();
    for node in graph.nodes().filter(|node| live.is_live(node.id)) {
        let order = &mut sorter.order;
        match (node.kind, Bridge::of(bridges, node.id)) {
            (_, Some(bridge)) => order.bridges.push(bridge),
            (Kind::Set, _) => order.sets.push(node.id),
            (Kind::Alias, _) => order.aliases.push(node.id),
            (Kind::String, _) => order.strings.push(node.id),
            (Kind::Function, _) if node.input.module().contains(Op::GraphARM) && node.inst().op() == Op::GraphARM => {
                order.trailer.push(node.id)
            }
            (Kind::Function, _) if node.has_body => order.definitions.push(node.id),
            (Kind::Function, _) => order.declarations.push(node.id),
            _ => sorter.place(node, &mut stack),
        }
    }
    report.extend(sorter.circle);
    sorter.order
}

impl<'a> Sorter<'a> {
    /// Places `start` after everything that it needs. `stack` holds each open node with its operands done so far.
    fn place(&mut self, start: NodeRef<'a>, stack: &mut Vec<(NodeRef<'a>, usize)>) {
        self.open(start, stack);
        while let Some((node, done)) = stack.last_mut() {
            let node = *node;
            let operand = node.reference(*done);
            *done += 1;
            match operand {
                Some(operand) => self.require(node, operand, stack),
                None => {
                    self.close(node);
                    stack.pop();
                }
            }
        }
    }

    fn open(&mut self, node: NodeRef<'a>, stack: &mut Vec<(NodeRef<'a>, usize)>) {
        if self.states[node.id] == State::Waiting {
            self.states[node.id] = State::Open;
            stack.push((node, 0));
        }
    }

    fn require(&mut self, user: NodeRef<'a>, original: NodeId, stack: &mut Vec<(NodeRef<'a>, usize)>) {
        let id = self.live.resolve(self.classes, user, original);
        let state = self.states[id];
        if matches!(state, State::Placed | State::Trailing) {
            return;
        }
        let operand = self.graph.node(id);
        if matches!(operand.kind, Kind::Set | Kind::String | Kind::Alias | Kind::Function)
            || debug_info::may_refer_forward(user, self.graph.node(original))
        {
            return;
        }
        if let Some(is_announced) = self.forward_pointers.get_mut(&id).filter(|_| user.kind == Kind::Type) {
            if !std::mem::replace(is_announced, true) {
                self.order.globals.push(Global::ForwardPointer(id));
            }
            return;
        }
        if state == State::Open && self.circle.is_none() {
            let members = stack.iter().map(|frame| frame.0).skip_while(|node| node.id != id);
            self.circle = Some(circle_error(&members.collect::<Vec<_>>()));
        }
        self.open(operand, stack);
    }

    fn close(&mut self, node: NodeRef) {
        let is_late = |operand: NodeId| {
            let operand = self.classes.of(operand);
            self.states[operand] == State::Trailing || self.graph.node(operand).kind == Kind::Function
        };
        if node.kind == Kind::Note && node.refs().any(is_late) {
            self.states[node.id] = State::Trailing;
            self.order.trailer.push(node.id);
        } else {
            self.states[node.id] = State::Placed;
            self.order.globals.push(Global::Node(node.id));
        }
    }
}

fn circle_error(circle: &[NodeRef]) -> Diagnostic {
    let names = listed(circle.iter().map(|node| format!("{} in {}", node.label(), node.input.name())));
    let error = Diagnostic::error(
        codes::CIRCULAR_DEFINITION,
        format!("each of these must be declared after the next: {names}"),
    );
    let error = circle.iter().take(5).fold(error, |error, node| error.at(node.place(), ""));
    match circle.iter().all(|node| node.kind == Kind::Debug) {
        true => offer(error, "strip-debug", "drop the debug info"),
        false => error,
    }
}

/// The output ID of every node. IDs are dense and ascend through the module.
#[derive(Debug)]
pub struct Numbering {
    /// 0 for what was dropped. A function's own IDs follow its first.
    pub first_ids: Vec<Id>,
    pub bound: u32,
}

fn number(graph: &Graph, classes: &Classes, order: &Order) -> Numbering {
    let mut numbering = Numbering { first_ids: vec![0; graph.node_count()], bound: 1 };
    for node in order.nodes() {
        numbering.first_ids[node] = numbering.bound;
        numbering.bound += graph.node(node).id_count
            + Bridge::of(&order.bridges, node).map_or(0, |bridge| bridge.extra_ids(graph, classes));
    }
    for node in (0..graph.node_count()).map(NodeId::new) {
        numbering.first_ids[node] = numbering.first_ids[classes.of(node)];
    }
    numbering
}

/// Warns of a result that is past the universal limits which linking can reach (specification, 2.17).
fn check_size(graph: &Graph, order: &Order, numbering: &Numbering, report: &mut Report) {
    let could_be_many = order.globals.len() > PORTABLE_GLOBAL_VARIABLES;
    let variables = order.nodes().filter(|&node| could_be_many && graph.node(node).kind == Kind::Variable).count();
    let sizes = [
        (numbering.bound as usize, PORTABLE_ID_BOUND as usize, "IDs"),
        (variables, PORTABLE_GLOBAL_VARIABLES, "global variables"),
    ];
    for (count, limit, noun) in sizes.into_iter().filter(|size| size.0 > size.1) {
        let message = format!("the result has {count} {noun}, and a consumer need take only {limit}");
        report.push(Diagnostic::warning(codes::RESULT_TOO_LARGE, message));
    }
}
