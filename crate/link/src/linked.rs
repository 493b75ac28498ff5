//! The result of a link, and the answers to "where did this come from?" and "where did that go?".

use crate::graph::{Classes, Graph, Input, NodeId, NodeRef};
use crate::interfaces::supply::Supplied;
use crate::mark::live::{Liveness, Mark, Root};
use crate::merge::compare::{Difference, Differing, Names, compare, decoration_difference};
use crate::order::Numbering;
use crate::steps::Step;
use crate::write::Written;
use spvld_spv::{Diagnostic, Id, Module, Object, Origins, Place, TypedNames};
use std::io;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Every decision of a link.
#[derive(Debug)]
pub struct Plan {
    pub graph: Graph,
    pub classes: Classes,
    pub live: Liveness,
    pub numbering: Numbering,
    pub supplied: Supplied,
}

impl Plan {
    #[inline]
    pub fn id(&self, node: NodeId) -> Id {
        self.numbering.first_ids[node]
    }

    /// For a module-level ID, or one in a function that is written.
    #[inline]
    pub fn output_id(&self, input: Input, id: Id) -> Id {
        let ordinal = input.module().ordinal(id);
        let owner = input.unit.owners[ordinal];
        let first = self.id(input.node_id(owner.node()));
        if owner.is_local() {
            first + (ordinal.index() - input.node(owner.node()).first_ordinal.index()) as u32
        } else {
            first
        }
    }
}

/// An ID of one input: the input's index, and the ID as that input has it.
pub type InputId = (usize, Id);

/// Why the result holds something.
#[derive(Clone, Debug)]
pub struct Kept {
    pub root: Root,
    /// From the root to the thing asked about, each using the next.
    pub path: Vec<InputId>,
}

/// A linked module that needs no linker: all that it takes to judge one, and to place its faults in the inputs.
#[derive(Clone, Debug)]
pub struct Traced {
    pub object: Arc<Object>,
    pub origins: Origins,
    /// For each entry point, how many of its variables its own object listed. The link added the rest.
    pub listed: Vec<usize>,
}

/// A linked module.
#[derive(Debug)]
pub struct Linked {
    pub(crate) written: Written,
    /// The frame with its gaps filled, on first use.
    pub(crate) words: OnceLock<Vec<u32>>,

    pub(crate) plan: Plan,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) steps: Vec<Step>,
    pub(crate) differing: Mutex<Differing>,
}

fn input_id(node: NodeRef) -> InputId {
    (node.input.index, node.result())
}

impl Linked {
    pub fn words(&self) -> &[u32] {
        self.words.get_or_init(|| self.written.frame.to_words(&self.plan))
    }

    /// The contents of a `.spv` file.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.words())
    }

    pub fn into_words(self) -> Vec<u32> {
        self.words.into_inner().unwrap_or_else(|| self.written.frame.to_words(&self.plan))
    }

    /// The length of [`Self::bytes`].
    pub fn byte_len(&self) -> usize {
        self.written.frame.len() * 4
    }

    /// Writes [`Self::bytes`] without holding them all, which is the fastest way to a file.
    pub fn write_to(&self, out: &mut dyn io::Write) -> io::Result<()> {
        self.written.frame.write_to(&self.plan, out)
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The result as an object, with the names that were typed for its IDs. Two IDs may have been typed alike.
    pub fn to_object(&self, name: impl Into<String>) -> Object {
        let mut object = Object::new(
            name,
            Module::from_words(self.words.get().cloned().unwrap_or_else(|| self.written.frame.to_words(&self.plan))),
        );
        let mut typed = self.plan.graph.inputs().filter(|input| !input.object().typed_names.is_empty()).peekable();
        if typed.peek().is_some() {
            object.typed_names = TypedNames::new(self.plan.numbering.bound as usize);
        }
        for input in typed {
            for (id, name) in input.object().typed_names.all(input.module()) {
                let output = self.output_id(input.index, id).filter(|&output| object.typed_names.get(output).is_none());
                if let Some(output) = output {
                    object.typed_names.insert(output, name);
                }
            }
        }
        object
    }

    /// The node that is or holds an ID, and whether it only holds it.
    fn find(&self, (object, id): InputId) -> Option<(NodeRef<'_>, bool)> {
        let input = (object < self.plan.graph.inputs().len()).then(|| self.plan.graph.input(object))?;
        input.module().def(id)?;
        Some((input.node_of(id), input.unit.owner_of(id).is_local()))
    }

    /// What an input's ID became; `None` if it was dropped.
    pub fn output_id(&self, object: usize, id: Id) -> Option<Id> {
        let (node, is_local) = self.find((object, id))?;
        let is_written = if is_local { self.plan.live.is_live(node.id) } else { self.plan.id(node.id) != 0 };
        is_written.then(|| self.plan.output_id(node.input, id))
    }

    /// The input ID whose instruction stands for this one, whether or not that was then dropped. Often itself.
    pub fn representative(&self, object: usize, id: Id) -> InputId {
        match self.find((object, id)) {
            Some((node, false)) => input_id(self.plan.graph.node(self.plan.classes.of(node.id))),
            _ => (object, id),
        }
    }

    /// The shortest chain of uses that keeps an ID; `None` if it was dropped. For an ID in a function, that function's.
    pub fn why_kept(&self, object: usize, id: Id) -> Option<Kept> {
        self.output_id(object, id)?;
        let mut node = self.plan.classes.of(self.find((object, id))?.0.id);
        let mut path = Vec::new();
        loop {
            path.push(input_id(self.plan.graph.node(node)));
            match self.plan.live.mark(node) {
                Mark::UsedBy(user) => node = user,
                Mark::Root(root) => return Some(Kept { root, path: path.into_iter().rev().collect() }),
                Mark::Dead => return None,
            }
        }
    }

    /// Why two module-level IDs did not merge. `None` if they did, or if only their identity keeps them apart.
    pub fn difference(&self, a: InputId, b: InputId) -> Option<Difference> {
        let ((a, false), (b, false)) = (self.find(a)?, self.find(b)?) else { return None };
        let Plan { graph, classes, .. } = &self.plan;
        let types = |pair| {
            compare(
                graph,
                classes,
                pair,
                Names::Count,
                &mut self.differing.lock().unwrap_or_else(PoisonError::into_inner),
            )
            .err()
        };
        let difference = match a.is_code() && b.is_code() {
            true => types((a.signature(), b.signature())).or_else(|| decoration_difference((a, b), |_| true)),
            false => types((a, b)),
        };
        difference.filter(|_| classes.of(a.id) != classes.of(b.id)).map(|difference| *difference)
    }

    /// Where word `offset` of the result came from; `None` for the header, and for what the link added by itself.
    pub fn origin(&self, offset: usize) -> Option<Place> {
        let (input, word) = self.written.origins.source(offset)?;
        Some(self.plan.graph.input(input).place(word))
    }

    pub fn to_traced(&self) -> Traced {
        self.trace(Arc::new(self.to_object("the result")))
    }

    /// `object` is what [`Self::to_object`] gave.
    pub fn trace(&self, object: Arc<Object>) -> Traced {
        let edited = |input| self.plan.graph.input(input).unit.origins.as_ref();
        Traced {
            object,
            origins: self.written.origins.through(self.written.frame.len(), edited),
            listed: self.written.listed.clone(),
        }
    }
}
