//! A block byte by byte, for drawing.

use super::model::{BlockMember, Interface};
use serde::Serialize;
use spvld_spv::Id;

/// The elements of a long array that are drawn before the rest is folded.
const ELEMENTS_SHOWN: u32 = 4;
const RUNTIME_ELEMENTS_SHOWN: u32 = 2;
/// This also bounds the recursion.
pub(super) const DEPTH_SHOWN: usize = 32;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ByteMap {
    /// By offset, from 0.
    pub runs: Vec<Run>,
    /// More runs follow than were asked for.
    pub truncated: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Run {
    pub kind: RunKind,
    pub offset: u32,
    /// 0 for the open end of a runtime array.
    pub size: u32,
    /// The size of one component.
    pub scalar_size: u32,
    /// The index in the outermost block's `members`; 0 for padding.
    pub member: usize,
    /// Such as `lights[1].colour`.
    pub path: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum RunKind {
    /// One scalar or vector.
    Data,
    Padding,
    /// More of the same: the later elements of an array.
    Folded,
}

struct Walk<'a> {
    interface: &'a Interface,
    runs: Vec<Run>,
    steps_left: usize,
    member: usize,
}

impl Interface {
    /// The start of the block `id`, in about `limit` runs at most.
    pub fn byte_map(&self, id: Id, limit: usize) -> ByteMap {
        let mut walk = Walk { interface: self, runs: Vec::new(), steps_left: limit, member: 0 };
        for (index, member) in self.block(id).iter().flat_map(|block| &block.members).enumerate() {
            walk.member = index;
            walk.visit(member, &member.extent.levels, member.offset, &member.name, 0);
        }
        walk.runs.sort_by_key(|run| run.offset);
        let (mut runs, mut end) = (Vec::new(), 0);
        for run in walk.runs {
            if run.offset > end {
                let size = run.offset - end;
                runs.push(Run {
                    kind: RunKind::Padding,
                    offset: end,
                    size,
                    scalar_size: 0,
                    member: 0,
                    path: String::new(),
                });
            }
            end = end.max(run.offset.saturating_add(run.size));
            runs.push(run);
        }
        ByteMap { runs, truncated: walk.steps_left == 0 }
    }
}

impl Walk<'_> {
    fn visit(&mut self, member: &BlockMember, levels: &[(u32, u32)], offset: u32, path: &str, depth: usize) {
        let Some(steps_left) = self.steps_left.checked_sub(1) else { return };
        self.steps_left = steps_left;
        match (levels, member.block.and_then(|id| self.interface.block(id))) {
            _ if depth > DEPTH_SHOWN => self.push(RunKind::Folded, offset, member.size, 0, path.into()),
            (&[(count, stride), ref inner @ ..], _) => {
                let shown = match count {
                    0 => RUNTIME_ELEMENTS_SHOWN,
                    _ if count <= ELEMENTS_SHOWN => count,
                    _ => ELEMENTS_SHOWN - 1,
                };
                let start = |index: u32| offset.saturating_add(index.saturating_mul(stride));
                for index in 0..shown {
                    self.visit(member, inner, start(index), &format!("{path}[{index}]"), depth + 1);
                }
                if shown != count && self.steps_left > 0 {
                    let last = count.checked_sub(1).map(|last| last.to_string()).unwrap_or_default();
                    let size = start(count).saturating_sub(start(shown));
                    self.push(RunKind::Folded, start(shown), size, 0, format!("{path}[{shown}…{last}]"));
                }
            }
            ([], Some(block)) => {
                for inner in block.members.iter().take(self.steps_left) {
                    let (offset, path) = (offset.saturating_add(inner.offset), format!("{path}.{}", inner.name));
                    self.visit(inner, &inner.extent.levels, offset, &path, depth + 1);
                }
            }
            ([], None) => {
                self.push(RunKind::Data, offset, member.extent.bytes, member.extent.scalar_bytes, path.into())
            }
        }
    }

    fn push(&mut self, kind: RunKind, offset: u32, size: u32, scalar_size: u32, path: String) {
        self.runs.push(Run { kind, offset, size, scalar_size, member: self.member, path });
    }
}
