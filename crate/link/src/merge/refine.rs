//! Merges nodes that are equal through their cycles, by partition refinement.
//!
//! All nodes with one key start in one block, and a block splits while its members refer to different blocks. The
//! largest part keeps the block's number, so a node is renumbered only a logarithmic number of times.

use crate::graph::{Classes, Graph, NodeId};
use hashbrown::HashMap;

/// Marks an operand that is a node with an identity, rather than an index among the candidates.
const FIXED: u32 = 1 << 31;

struct Partition {
    operands: Vec<Vec<u32>>,
    users: Vec<Vec<u32>>,
    block_of: Vec<u32>,
    /// May still list nodes that have left.
    members: Vec<Vec<u32>>,
    sizes: Vec<usize>,
}

pub fn merge_equivalent(graph: &Graph, classes: &mut Classes) {
    let candidates: Vec<_> = graph.nodes().filter(|node| node.merges && classes.is_representative(node.id)).collect();
    let index_of = |node: NodeId| match candidates.binary_search_by_key(&node, |candidate| candidate.id) {
        Ok(index) => index as u32,
        Err(_) => node.index() as u32 | FIXED,
    };
    let operands = candidates.iter().map(|node| node.refs().map(|operand| index_of(classes.of(operand))).collect());
    let mut partition = Partition::new(operands.collect(), candidates.iter().map(|node| node.key()));
    partition.refine();

    let mut first_of_block = vec![None; partition.members.len()];
    for (node, &block) in candidates.iter().zip(&partition.block_of) {
        classes.fold(node.id, *first_of_block[block as usize].get_or_insert(node.id));
    }
    classes.flatten();
}

impl Partition {
    fn new<'a>(operands: Vec<Vec<u32>>, keys: impl Iterator<Item = &'a [u32]>) -> Self {
        let mut users = vec![Vec::new(); operands.len()];
        for (user, operands) in operands.iter().enumerate() {
            operands
                .iter()
                .filter(|&&operand| operand < FIXED)
                .for_each(|&operand| users[operand as usize].push(user as u32));
        }
        let mut partition = Self { block_of: vec![0; operands.len()], operands, users, members: vec![], sizes: vec![] };
        let mut by_key: HashMap<&[u32], Vec<u32>> = HashMap::new();
        keys.enumerate().for_each(|(node, key)| by_key.entry(key).or_default().push(node as u32));
        by_key.into_values().for_each(|nodes| partition.open_block(nodes));
        partition
    }

    fn open_block(&mut self, nodes: Vec<u32>) {
        nodes.iter().for_each(|&node| self.block_of[node as usize] = self.members.len() as u32);
        self.sizes.push(nodes.len());
        self.members.push(nodes);
    }

    fn refine(&mut self) {
        let mut dirty: Vec<u32> = (0..self.block_of.len() as u32).collect();
        while !dirty.is_empty() {
            dirty.retain(|&node| self.sizes[self.block_of[node as usize] as usize] > 1);
            dirty.sort_unstable();
            dirty.dedup();
            let mut signed: Vec<_> =
                dirty.drain(..).map(|node| (self.block_of[node as usize], self.signature(node), node)).collect();
            signed.sort_unstable();
            for block in signed.chunk_by(|a, b| a.0 == b.0) {
                let parts = block.chunk_by(|a, b| a.1 == b.1).map(|part| part.iter().map(|entry| entry.2).collect());
                self.split(block[0].0, parts.collect(), &mut dirty);
            }
        }
    }

    fn signature(&self, node: u32) -> Vec<u32> {
        let block = |&operand: &u32| if operand < FIXED { self.block_of[operand as usize] } else { operand };
        self.operands[node as usize].iter().map(block).collect()
    }

    /// Splits `block` into `parts` and the members that are in none of them.
    fn split(&mut self, block: u32, mut parts: Vec<Vec<u32>>, dirty: &mut Vec<u32>) {
        let untouched = self.sizes[block as usize] - parts.iter().map(Vec::len).sum::<usize>();
        parts.sort_by_key(Vec::len);
        if parts.last().is_some_and(|largest| largest.len() > untouched) {
            let touched: hashbrown::HashSet<u32> = parts.iter().flatten().copied().collect();
            let mut rest = std::mem::replace(&mut self.members[block as usize], parts.pop().unwrap_or_default());
            rest.retain(|node| self.block_of[*node as usize] == block && !touched.contains(node));
            parts.extend(Some(rest).filter(|rest| !rest.is_empty()));
        }
        for part in parts {
            self.sizes[block as usize] -= part.len();
            dirty.extend(part.iter().flat_map(|&node| &self.users[node as usize]));
            self.open_block(part);
        }
    }
}
