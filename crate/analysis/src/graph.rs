//! Directed graphs and their dominator trees, without recursion.

spvld_spv::indices! {
    pub struct Node;
}

impl Node {
    pub const ROOT: Self = Self(0);
    /// Stands for no node.
    pub const NONE: Self = Self(u32::MAX);
}

const NONE: Node = Node::NONE;
const UNSEEN: u32 = u32::MAX;

pub struct Graph {
    /// Where each node's edges start in `targets`, and where the last one's end.
    starts: Vec<u32>,
    targets: Vec<Node>,
}

/// A depth-first walk from the root.
pub struct Walk {
    pub preorder: Vec<Node>,
    pub postorder: Vec<Node>,
    parent: Vec<Node>,
    /// Each node's index in `preorder`, or [`UNSEEN`].
    entered: Vec<u32>,
    /// Each node's index in `postorder`.
    left: Vec<u32>,
}

impl Walk {
    pub fn reaches(&self, node: Node) -> bool {
        self.entered[node] != UNSEEN
    }

    /// Whether the walk came to `node` by way of `ancestor`, or the two are one.
    #[inline]
    pub fn is_ancestor(&self, ancestor: Node, node: Node) -> bool {
        self.reaches(node) && self.entered[ancestor] <= self.entered[node] && self.left[node] <= self.left[ancestor]
    }
}

pub struct Dominators {
    /// The walk of the graph itself.
    pub walk: Walk,
    /// [`Node::NONE`] for the root, and for nodes that it does not reach.
    pub immediate: Vec<Node>,
    tree: Walk,
}

impl Dominators {
    #[inline]
    pub fn dominates(&self, a: Node, b: Node) -> bool {
        self.tree.is_ancestor(a, b)
    }
}

impl Graph {
    /// Each node keeps its edges in the order given.
    pub fn new(nodes: usize, edges: impl Iterator<Item = (Node, Node)> + Clone) -> Self {
        let mut starts = vec![0; nodes + 2];
        edges.clone().for_each(|(from, _)| starts[from.index() + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut targets = vec![NONE; starts[nodes + 1] as usize];
        for (from, to) in edges {
            let next = &mut starts[from.index() + 1];
            targets[*next as usize] = to;
            *next += 1;
        }
        starts.pop();
        Self { starts, targets }
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn from(&self, node: Node) -> &[Node] {
        &self.targets[self.starts[node] as usize..self.starts[node.index() + 1] as usize]
    }

    pub fn reversed(&self) -> Self {
        let edges = (0..self.len()).map(Node::new).flat_map(|from| self.from(from).iter().map(move |&to| (to, from)));
        Self::new(self.len(), edges)
    }

    pub fn walk(&self) -> Walk {
        let (unseen, empty) = (vec![UNSEEN; self.len()], || Vec::with_capacity(self.len()));
        let parent = vec![NONE; self.len()];
        let mut walk = Walk { preorder: empty(), postorder: empty(), parent, entered: unseen.clone(), left: unseen };
        let mut stack = Vec::new();
        let mut next = (self.len() > 0).then_some((Node::ROOT, NONE));
        loop {
            if let Some((node, parent)) = next.take().filter(|&(node, _)| !walk.reaches(node)) {
                (walk.entered[node], walk.parent[node]) = (walk.preorder.len() as u32, parent);
                walk.preorder.push(node);
                stack.push((node, self.from(node).iter()));
            }
            let Some((node, targets)) = stack.last_mut() else { return walk };
            next = targets.next().map(|&target| (target, *node));
            if next.is_none() {
                walk.left[*node] = walk.postorder.len() as u32;
                walk.postorder.push(*node);
                stack.pop();
            }
        }
    }

    pub fn dominators(&self) -> Dominators {
        let walk = self.walk();
        let immediate = self.immediate_dominators(&walk);
        let edges = immediate.iter().copied().zip((0..).map(Node::new)).filter(|&(dominator, _)| dominator != NONE);
        Dominators { tree: Self::new(self.len(), edges).walk(), walk, immediate }
    }

    /// Lengauer and Tarjan's algorithm, which stays near linear where the iterative one is quadratic.
    fn immediate_dominators(&self, walk: &Walk) -> Vec<Node> {
        let (count, mut immediate) = (walk.preorder.len(), vec![NONE; self.len()]);
        if count < 2 {
            return immediate;
        }
        // Nodes go by their place in the preorder from here on.
        let (sources, number) = (self.reversed(), |node: Node| walk.entered[node] as usize);
        let start = |node| Slot { semi: node, best: node, ancestor: None, waiting: None, next: None, dominator: 0 };
        let mut forest = Forest { slots: (0..count).map(start).collect(), path: Vec::new() };
        for (node, &original) in walk.preorder.iter().enumerate().skip(1).rev() {
            let reached = sources.from(original).iter().filter(|&&source| walk.reaches(source));
            let semi = reached.map(|&source| forest.least(number(source)).1).min().unwrap_or(0);
            let parent = number(walk.parent[original]);
            let next = forest.slots[semi].waiting.replace(node);
            forest.slots[node] = Slot { semi, next, ancestor: Some(parent), ..forest.slots[node] };
            let mut waiting = forest.slots[parent].waiting.take();
            while let Some(node) = waiting {
                let (best, semi) = forest.least(node);
                forest.slots[node].dominator = if semi < forest.slots[node].semi { best } else { parent };
                waiting = forest.slots[node].next;
            }
        }
        let mut slots = forest.slots;
        for node in 1..count {
            if slots[node].dominator != slots[node].semi {
                slots[node].dominator = slots[slots[node].dominator].dominator;
            }
            immediate[walk.preorder[node]] = walk.preorder[slots[node].dominator];
        }
        immediate
    }
}

#[derive(Clone, Copy)]
struct Slot {
    semi: usize,
    /// The node with the least semidominator on the path up to `ancestor`.
    best: usize,
    ancestor: Option<usize>,
    /// The list of nodes whose semidominator this is, linked by `next`.
    waiting: Option<usize>,
    next: Option<usize>,
    dominator: usize,
}

struct Forest {
    slots: Vec<Slot>,
    path: Vec<(usize, usize)>,
}

impl Forest {
    /// The node with the least semidominator between `node` and its tree's root, and that semidominator.
    fn least(&mut self, node: usize) -> (usize, usize) {
        let (slots, mut at) = (&mut self.slots, node);
        while let Some(above) = slots[at].ancestor.filter(|&above| slots[above].ancestor.is_some()) {
            self.path.push((at, above));
            at = above;
        }
        while let Some((below, above)) = self.path.pop() {
            if slots[slots[above].best].semi < slots[slots[below].best].semi {
                slots[below].best = slots[above].best;
            }
            slots[below].ancestor = slots[above].ancestor;
        }
        (slots[node].best, slots[slots[node].best].semi)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_dominator_is_on_every_path(edges in prop::collection::vec((0..12u32, 0..12u32), 0..30)) {
            let edges: Vec<_> = edges.into_iter().map(|(from, to)| (Node(from), Node(to))).collect();
            let dominators = Graph::new(12, edges.iter().copied()).dominators();
            for a in (0..12).map(Node) {
                let without = Graph::new(12, edges.iter().copied().filter(|&(from, _)| from != a)).walk();
                for b in (0..12).map(Node) {
                    let expected = dominators.walk.reaches(b) && (a == b || !without.reaches(b));
                    prop_assert_eq!(dominators.dominates(a, b), expected);
                }
            }
        }
    }
}
