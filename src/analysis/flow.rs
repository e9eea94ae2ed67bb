//! The control-flow graph of one function, with a copy of each block at each place that enters it.

use std::ops::Range;

use super::census::Census;
use super::program::{Program, handlers_of};
use crate::graph::{Components, Graph};
use crate::ir::BodyId;
use crate::isa::{Control, Op};
use crate::symbol::Symbol;

/// How many blocks may be entered at once, and how many handlers may be in force.
const MAX_SCOPE: usize = 128;

pub(super) type NodeId = u32;

/// Instructions that run one after another, unless one throws.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub instance: u32,
    pub instructions: Range<u32>,
    /// The start of the block that its final `enter` runs, if we can see inside that.
    pub entered: Option<NodeId>,
    /// Its position in reverse postorder, if the entry reaches it.
    pub rank: Option<u32>,
    /// The rank of the first node of its strongly connected component.
    pub component: u32,
    pub in_cycle: bool,
    /// How many edges lead to it, counting the function's start as one.
    pub ways_in: u32,
}

/// One copy of a body. The first is the function's own.
#[derive(Clone, Debug)]
pub(super) struct Instance {
    pub body: BodyId,
    /// The number of its first instruction among those of all the instances.
    pub first_position: u32,
    parent: Option<u32>,
    /// Where `leave` goes.
    pub leave_to: Option<NodeId>,
    handlers: Range<usize>,
    /// Whether only this function can contain it, so that copying it costs nothing extra.
    is_private: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Handler {
    pub tag: Symbol,
    /// Its first node, if we can see inside it.
    pub entry: Option<NodeId>,
    pub leave_to: NodeId,
}

/// Built again in place for each function.
#[derive(Debug, Default)]
pub(super) struct Flow {
    pub nodes: Vec<Node>,
    pub instances: Vec<Instance>,
    pub census: Census,
    /// Whether it can run a block that we do not see inside.
    pub hides_blocks: bool,
    /// Whether that is because of a limit.
    pub is_cut: bool,
    /// Whether it has a cycle that nothing leaves.
    pub has_endless_loop: bool,
    /// By position, the node that starts at each instruction that starts one.
    starts: Vec<NodeId>,
    handlers: Vec<Handler>,
    copies_left: usize,
    /// Whether a call ends its node, so that its ways out can go on as different paths.
    splits_at_calls: bool,
    graph: Graph,
    components: Components,
}

impl Flow {
    pub fn build(&mut self, program: &Program<'_>, root: BodyId, splits_at_calls: bool) {
        self.splits_at_calls = splits_at_calls;
        self.nodes.clear();
        self.instances.clear();
        self.starts.clear();
        self.handlers.clear();
        self.graph.clear();
        self.census.clear();
        (self.hides_blocks, self.is_cut, self.has_endless_loop) = (false, false, false);
        self.copies_left = program.allowance() + 4 * program.module[root].code.len();
        self.instantiate(
            program,
            Instance {
                body: root,
                first_position: 0,
                parent: None,
                leave_to: None,
                handlers: 0..0,
                is_private: true,
            },
        );
        // Connecting a node can add more.
        while self.graph.node_count() < self.nodes.len() {
            self.connect(program, self.graph.node_count());
        }
        self.rank();
    }

    /// How many instructions all the instances have.
    pub fn size(&self) -> usize {
        self.starts.len()
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    #[inline]
    pub fn instance_of(&self, node: NodeId) -> &Instance {
        &self.instances[self.node(node).instance as usize]
    }

    pub fn successors(&self, node: NodeId) -> &[NodeId] {
        self.graph.successors(node)
    }

    /// The node that starts at instruction `index` of the instance that `from` belongs to.
    #[inline]
    pub fn node_at(&self, from: NodeId, index: usize) -> NodeId {
        self.starts[self.instance_of(from).first_position as usize + index]
    }

    /// The handlers in force at a node, one for each tag.
    #[inline]
    pub fn handlers(&self, node: NodeId) -> &[Handler] {
        &self.handlers[self.instance_of(node).handlers.clone()]
    }

    /// Whether each state that comes to a node includes all that came before. An edge to a handler
    /// stands for many instructions, so with blocks that is not so.
    pub fn has_one_way_in(&self, node: NodeId) -> bool {
        self.node(node).ways_in == 1 && self.instances.len() == 1
    }

    /// Whether `node` lies within the handler. The kernel leaves a handler in force while it runs.
    pub fn is_within(&self, node: NodeId, handler: &Handler) -> bool {
        handler.entry.is_some_and(|entry| {
            self.ancestors(self.node(node).instance)
                .any(|instance| instance == self.node(entry).instance)
        })
    }

    fn ancestors(&self, instance: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(instance), |&instance| self.instances[instance as usize].parent)
    }

    fn instantiate(&mut self, program: &Program<'_>, instance: Instance) -> NodeId {
        const STARTS_NODE: NodeId = NodeId::MAX;
        let code = &program.module[instance.body].code;
        let first_position = self.starts.len();
        self.starts.resize(first_position + code.len(), 0);
        let starts = &mut self.starts[first_position..];
        starts[0] = STARTS_NODE;
        for (index, instruction) in code.iter().enumerate() {
            self.census.count(instruction, program.site(instance.body, index));
            if instruction.row().control != Control::Next
                || (self.splits_at_calls && instruction.op == Op::Call)
            {
                let next = (index + 1 < code.len()).then_some(index + 1);
                instruction.targets().chain(next).for_each(|target| starts[target] = STARTS_NODE);
            }
        }

        let first_node = self.nodes.len();
        for (index, start) in (0..).zip(starts).filter(|(_, start)| **start == STARTS_NODE) {
            if let Some(previous) = self.nodes[first_node..].last_mut() {
                previous.instructions.end = index;
            }
            *start = self.nodes.len() as NodeId;
            let (instance, instructions) = (self.instances.len() as u32, index..code.len() as u32);
            self.nodes.push(Node {
                instance,
                instructions,
                entered: None,
                rank: None,
                component: 0,
                in_cycle: false,
                ways_in: 0,
            });
        }
        self.instances.push(Instance { first_position: first_position as u32, ..instance });
        first_node as NodeId
    }

    fn connect(&mut self, program: &Program<'_>, node: usize) {
        let id = node as NodeId;
        let last = program.module[self.instance_of(id).body]
            .code
            .at(self.nodes[node].instructions.end as usize - 1);
        let onward = match last.row().control {
            Control::Next => Some(id + 1),
            Control::Enter => {
                self.nodes[node].entered = self.enter(program, id);
                self.hides_blocks |= self.nodes[node].entered.is_none();
                self.nodes[node].entered.or(Some(id + 1))
            }
            _ if last.op == Op::Leave => self.instance_of(id).leave_to,
            _ => None,
        };
        let instance = &self.instances[self.nodes[node].instance as usize];
        let jumps =
            last.targets().map(|target| self.starts[instance.first_position as usize + target]);
        let handlers = self.handlers[instance.handlers.clone()]
            .iter()
            .map(|handler| handler.entry.unwrap_or(handler.leave_to));
        self.graph.push(handlers.chain(onward).chain(jumps));
    }

    /// Copies the block that `node` enters and its handlers. Returns where the block starts.
    fn enter(&mut self, program: &Program<'_>, node: NodeId) -> Option<NodeId> {
        let outer = self.instance_of(node).clone();
        let (code, index) =
            (&program.module[outer.body].code, self.node(node).instructions.end as usize - 1);
        let mut own: Vec<(Symbol, Symbol)> = Vec::new();
        let catches = handlers_of(code, index);
        self.is_cut |= catches.is_none();
        for (tag, block) in catches? {
            if own.iter().all(|&(later, _)| later != tag) {
                own.push((tag, block));
            }
        }
        let mut inherited = self.handlers[outer.handlers].to_vec();
        inherited.retain(|handler| own.iter().all(|&(tag, _)| tag != handler.tag));
        if own.len() + inherited.len() > MAX_SCOPE {
            self.is_cut = true;
            return None;
        }

        let handlers = self.handlers.len()..self.handlers.len() + own.len() + inherited.len();
        let entry =
            self.copy_block(program, code.at(index).operands[0].symbol()?, node, handlers.clone())?;
        for (tag, block) in own {
            let entry = self.copy_block(program, block, node, handlers.clone());
            self.hides_blocks |= entry.is_none();
            self.handlers.push(Handler { tag, entry, leave_to: node + 1 });
        }
        self.handlers.extend(inherited);
        Some(entry)
    }

    fn copy_block(
        &mut self,
        program: &Program<'_>,
        name: Symbol,
        enter: NodeId,
        handlers: Range<usize>,
    ) -> Option<NodeId> {
        let body = program.analysable(name)?;
        let parent = self.node(enter).instance;
        if self.ancestors(parent).any(|instance| self.instances[instance as usize].body == body) {
            return None;
        }
        let is_private = self.instances[parent as usize].is_private
            && program.users.successors(body.0).len() == 1;
        let cost = if is_private { 0 } else { program.module[body].code.len() };
        if cost > self.copies_left || self.ancestors(parent).count() > MAX_SCOPE {
            self.is_cut = true;
            return None;
        }
        self.copies_left -= cost;
        let instance = Instance {
            body,
            first_position: 0,
            parent: Some(parent),
            leave_to: Some(enter + 1),
            handlers,
            is_private,
        };
        Some(self.instantiate(program, instance))
    }

    fn rank(&mut self) {
        let targets = (0..self.nodes.len() as NodeId).flat_map(|node| self.graph.successors(node));
        targets.chain([&0]).for_each(|&target| self.nodes[target as usize].ways_in += 1);
        self.components.find(&self.graph, [0]);
        let mut rank = 0;
        for members in self.components.iter().rev() {
            let in_cycle =
                members.len() > 1 || self.graph.successors(members[0]).contains(&members[0]);
            let component = rank;
            for &member in members.iter().rev() {
                let node = &mut self.nodes[member as usize];
                (node.rank, node.component, node.in_cycle) = (Some(rank), component, in_cycle);
                rank += 1;
            }
            let mut successors = members.iter().flat_map(|&member| self.graph.successors(member));
            self.has_endless_loop |=
                in_cycle && successors.all(|&next| self.node(next).rank.is_some());
        }
    }
}
