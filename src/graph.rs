//! Directed graphs over dense indexes. No algorithm here recurses.

/// A graph whose nodes are added in order, each with all its edges.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// Where each node's edges end in `targets`.
    ends: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph {
    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.ends.len()
    }

    /// Adds the next node.
    pub fn push(&mut self, successors: impl IntoIterator<Item = u32>) {
        self.targets.extend(successors);
        self.ends.push(self.targets.len() as u32);
    }

    /// Removes every node, keeping the storage.
    pub fn clear(&mut self) {
        self.ends.clear();
        self.targets.clear();
    }

    /// The nodes that `node` has an edge to.
    #[inline]
    pub fn successors(&self, node: u32) -> &[u32] {
        let start = node.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.targets[start as usize..self.ends[node as usize] as usize]
    }

    /// The graph with every edge turned round.
    #[must_use]
    pub fn reversed(&self) -> Self {
        let mut ends = vec![0; self.node_count()];
        self.targets.iter().for_each(|&target| ends[target as usize] += 1);
        let mut total = 0;
        for end in &mut ends {
            total += std::mem::replace(end, total);
        }
        let mut targets = vec![0; self.targets.len()];
        for node in 0..self.node_count() as u32 {
            for &target in self.successors(node) {
                targets[ends[target as usize] as usize] = node;
                ends[target as usize] += 1;
            }
        }
        Self { ends, targets }
    }

    /// For each node, whether a path leads to it from one of `roots`.
    pub fn reachable(&self, roots: impl IntoIterator<Item = u32>) -> Vec<bool> {
        let mut reached = vec![false; self.node_count()];
        let mut pending: Vec<_> = roots.into_iter().collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node as usize], true) {
                pending.extend(self.successors(node));
            }
        }
        reached
    }
}

/// The strongly connected components of a graph, by Tarjan's algorithm. Reusable.
#[derive(Debug, Default)]
pub struct Components {
    /// The nodes of each component in postorder. A component follows all those that it reaches.
    members: Graph,
    /// When each node was first seen, then the earliest such time that it leads back to.
    low: Vec<u32>,
    /// Each open node, its time, and how many of its edges have been followed.
    path: Vec<(u32, u32, u32)>,
    /// Finished nodes whose component is still open.
    finished: Vec<u32>,
}

impl Components {
    const UNSEEN: u32 = 0;
    const ASSIGNED: u32 = u32::MAX;

    /// Finds the components that `roots` reach.
    pub fn find(&mut self, graph: &Graph, roots: impl IntoIterator<Item = u32>) {
        let Self { members, low, path, finished } = self;
        members.clear();
        low.clear();
        low.resize(graph.node_count(), Self::UNSEEN);
        let mut time = Self::UNSEEN;
        for root in roots {
            let mut next = (low[root as usize] == Self::UNSEEN).then_some(root);
            loop {
                if let Some(node) = next.take() {
                    time += 1;
                    low[node as usize] = time;
                    path.push((node, time, 0));
                }
                let Some((node, seen_at, followed)) = path.last_mut() else { break };
                match graph.successors(*node).get(*followed as usize) {
                    Some(&target) if low[target as usize] == Self::UNSEEN => next = Some(target),
                    Some(&target) => {
                        low[*node as usize] = low[*node as usize].min(low[target as usize]);
                        *followed += 1;
                    }
                    None => {
                        finished.push(*node);
                        if low[*node as usize] == *seen_at {
                            let outside = finished
                                .iter()
                                .rposition(|&member| low[member as usize] < *seen_at);
                            let component =
                                finished.drain(outside.map_or(0, |outside| outside + 1)..);
                            members.push(
                                component.inspect(|&member| low[member as usize] = Self::ASSIGNED),
                            );
                        }
                        path.pop();
                    }
                }
            }
        }
    }

    /// Each component's nodes in postorder. A component comes after all those that it reaches.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> + ExactSizeIterator {
        (0..self.members.node_count() as u32).map(|component| self.members.successors(component))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn components_are_the_classes_of_mutual_reachability(
            edges in prop::collection::vec(prop::collection::vec(0..9u32, 0..3), 9),
        ) {
            let mut graph = Graph::default();
            edges.into_iter().for_each(|successors| graph.push(successors));
            let mut components = Components::default();
            components.find(&graph, 0..9);
            let component_of = |node| components.iter().position(|members| members.contains(&node)).unwrap();
            let reversed = graph.reversed();
            for from in 0..9 {
                let (forwards, backwards) = (graph.reachable([from]), reversed.reachable([from]));
                for to in 0..9 {
                    let is_mutual = forwards[to as usize] && backwards[to as usize];
                    prop_assert_eq!(is_mutual, component_of(from) == component_of(to));
                    prop_assert!(!forwards[to as usize] || component_of(from) >= component_of(to));
                }
            }
        }
    }
}
