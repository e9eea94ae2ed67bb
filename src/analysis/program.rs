//! What is known of a module before any of it is analysed.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use crate::graph::{Components, Graph};
use crate::ir::{
    self, Body, BodyId, BodyKind, Declared, Instruction, Module, Operand, Origin, Set,
};
use crate::isa::{Form, Op};
use crate::parallel;
use crate::symbol::Symbol;

/// A module with fewer instructions is analysed sooner than a second thread starts.
const PARALLEL_SITES: usize = 4096;

/// What lies outside the module.
#[derive(Clone, Copy, Debug)]
pub struct World {
    /// Where an executable starts.
    pub main: Option<BodyId>,
    /// Whether there can be callers, senders and writers that we cannot see.
    pub is_open: bool,
}

/// An instruction of the module, numbered across all its bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(pub u32);

/// The state outside its own frame that a function, or any that it leads to, can use. A call hands
/// over only this much, so that the rest makes no difference to its context.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// Covers the [ranks](Program::rank) of the functions whose statics it can use.
    pub statics: Option<RangeInclusive<u32>>,
    pub uses_globals: bool,
    /// Whether it deals with processes, messages or watchdogs.
    pub uses_process: bool,
    /// Whether it can draw an exception that a caller's handler caught.
    pub draws: bool,
    calls_values: bool,
    /// Whether the body itself names a static register.
    has_statics: bool,
}

impl Footprint {
    fn add(&mut self, other: &Self) {
        self.statics = match (&self.statics, &other.statics) {
            (Some(a), Some(b)) => Some(*a.start().min(b.start())..=*a.end().max(b.end())),
            (a, b) => a.clone().or_else(|| b.clone()),
        };
        self.uses_globals |= other.uses_globals;
        self.uses_process |= other.uses_process;
        self.draws |= other.draws;
        self.calls_values |= other.calls_values;
    }
}

#[derive(Debug)]
pub struct Program<'p> {
    pub module: &'p Module,
    pub world: World,
    /// Which bodies name which.
    pub uses: Graph,
    /// The components of `uses`, callees first.
    pub components: Components,
    /// The site of each body's first instruction, and then the number of sites.
    first_sites: Vec<u32>,
    ranks: Vec<u32>,
    arities: Vec<Option<u16>>,
    footprints: Vec<Footprint>,
    /// The functions that a call through a register can lead to.
    values: Vec<BodyId>,
    natives: FxHashSet<Symbol>,
}

impl<'p> Program<'p> {
    pub fn new(module: &'p Module, world: World) -> Self {
        let mut first_sites = vec![0];
        first_sites.extend(module.bodies().iter().scan(0, |sites, body| {
            *sites += body.code.len() as u32;
            Some(*sites)
        }));
        let mut program = Self {
            module,
            world,
            uses: Graph::default(),
            components: Components::default(),
            first_sites,
            ranks: vec![0; module.bodies().len()],
            arities: module.body_ids().map(|id| ir::arity(module.name_of(id))).collect(),
            footprints: Vec::new(),
            values: Vec::new(),
            natives: module.declared(Declared::NativeFunction).map(|it| it.name).collect(),
        };
        let order = || {
            let (uses, mut components) = (module.use_graph(), Components::default());
            components.find(&uses, world.main.into_iter().chain(module.body_ids()).map(|id| id.0));
            (uses, components)
        };
        let survey = || {
            let mut values = Vec::new();
            let own = module.body_ids().map(|id| program.own_footprint(id, &mut values)).collect();
            (own, values)
        };
        let ((uses, components), (own, values)) = parallel::join(program.is_large(), order, survey);
        for (rank, &id) in (0..).zip(components.iter().flatten()) {
            program.ranks[id as usize] = rank;
        }

        (program.uses, program.components) = (uses, components);
        program.values = values;
        program.footprints = program.footprints(own);
        program
    }

    /// Whether it is worth a second thread.
    pub fn is_large(&self) -> bool {
        self.site_count() >= PARALLEL_SITES
    }

    pub fn site_count(&self) -> usize {
        self.first_sites[self.first_sites.len() - 1] as usize
    }

    #[inline]
    pub fn site(&self, body: BodyId, index: u32) -> Site {
        Site(self.first_sites[body.index()] + index)
    }

    pub fn sites(&self, body: BodyId) -> impl Iterator<Item = Site> + use<> {
        (self.first_sites[body.index()]..self.first_sites[body.index() + 1]).map(Site)
    }

    pub fn body_of(&self, site: Site) -> BodyId {
        BodyId(self.first_sites.partition_point(|&first| first <= site.0) as u32 - 1)
    }

    pub fn instruction(&self, site: Site) -> Instruction<'p> {
        let body = self.body_of(site);
        self.module[body].code.at((site.0 - self.first_sites[body.index()]) as usize)
    }

    /// A body's place in an order in which those that it leads to lie just before it.
    pub fn rank(&self, body: BodyId) -> u32 {
        self.ranks[body.index()]
    }

    pub fn footprint(&self, body: BodyId) -> &Footprint {
        &self.footprints[body.index()]
    }

    /// For each body, whether running it can lead to one of some others.
    pub fn leading_to(&self, bodies: impl Iterator<Item = BodyId>) -> Vec<bool> {
        let mut leads = self.uses.reversed().reachable(bodies.map(|id| id.0));
        if self.values.iter().any(|id| leads[id.index()]) {
            leads.iter_mut().zip(&self.footprints).for_each(|(it, uses)| *it |= uses.calls_values);
        }
        leads
    }

    pub fn is_native(&self, name: Symbol) -> bool {
        self.natives.contains(&name)
    }

    #[inline]
    pub fn arity(&self, name: Symbol) -> Option<u16> {
        match self.module.definition(name) {
            Some(body) => self.arities[body.index()],
            None => ir::arity(&self.module.symbols[name]),
        }
    }

    /// Whether a body's instructions can be taken at their word.
    pub fn is_analysable(&self, body: BodyId) -> bool {
        let body = &self.module[body];
        body.origin != Origin::Exempt && body.has_known_flow() && !body.code.is_empty()
    }

    /// The function or closure with this name, if it can be analysed.
    #[inline]
    pub fn function(&self, name: Symbol) -> Option<BodyId> {
        let is_function = |&id: &BodyId| self.module[id].kind != BodyKind::Block;
        self.module.definition(name).filter(is_function).filter(|&id| self.is_analysable(id))
    }

    /// The block with this name, if it can be analysed.
    pub fn block(&self, name: Symbol) -> Option<BodyId> {
        let is_block = |&id: &BodyId| self.module[id].kind == BodyKind::Block;
        self.module.definition(name).filter(is_block).filter(|&id| self.is_analysable(id))
    }

    /// Whether a body is one of the user's, and so can have findings.
    pub fn is_source(&self, body: BodyId) -> bool {
        self.module[body].origin != Origin::Compiled
    }

    /// Adds to each body's own footprint those of the bodies that it leads to.
    fn footprints(&self, mut footprints: Vec<Footprint>) -> Vec<Footprint> {
        for (footprint, &rank) in
            footprints.iter_mut().zip(&self.ranks).filter(|it| it.0.has_statics)
        {
            footprint.statics.get_or_insert(rank..=rank);
        }
        for component in self.components.iter() {
            let mut all = Footprint::default();
            for &id in component {
                all.add(&footprints[id as usize]);
                self.uses.successors(id).iter().for_each(|&it| all.add(&footprints[it as usize]));
            }
            // Blocks and tail calls use the statics of the function that leads to them.
            let ranks = component.iter().map(|&id| self.ranks[id as usize]);
            let own = ranks.clone().min().zip(ranks.max()).map(|(low, high)| low..=high);
            all.add(&Footprint { statics: all.statics.as_ref().and(own), ..Footprint::default() });
            component.iter().for_each(|&id| footprints[id as usize] = all.clone());
        }
        let mut any_value = Footprint::default();
        self.values.iter().for_each(|id| any_value.add(&footprints[id.index()]));
        for (id, footprint) in footprints.iter_mut().enumerate().filter(|it| it.1.calls_values) {
            footprint.add(&any_value);
            let own = footprint.statics.as_ref().map(|_| self.ranks[id]..=self.ranks[id]);
            footprint.add(&Footprint { statics: own, ..Footprint::default() });
        }
        footprints
    }

    /// What a body's own instructions use. Adds the functions that it makes values of to `values`.
    fn own_footprint(&self, id: BodyId, values: &mut Vec<BodyId>) -> Footprint {
        let Body { code, kind, .. } = &self.module[id];
        let mut footprint = Footprint {
            uses_process: code.ops().any(|op| op.row().uses_process),
            draws: *kind != BodyKind::Block && code.has(Op::Draw),
            ..Footprint::default()
        };
        for register in code.operands().iter().filter_map(|operand| operand.register()) {
            match register.set {
                Set::Static => footprint.has_statics = true,
                Set::Global => footprint.uses_globals = true,
                _ => {}
            }
        }
        let names_code = |op: Op| {
            use Op::{Call, Closure, Defer, Enter, Function, Msg, Process, Tailcall};
            matches!(op, Call | Tailcall | Defer | Process | Function | Closure | Enter | Msg)
        };
        for (index, op) in code.ops().enumerate().filter(|&(_, op)| names_code(op)) {
            let instruction = code.at(index);
            let Some((param, operand)) = instruction.described().last() else { continue };
            let is_known = match operand {
                _ if op == Op::Msg => false,
                Operand::Name(name) if param.form == Form::Block => self.block(name).is_some(),
                Operand::Name(name) => {
                    let function = self.function(name);
                    values.extend(function.filter(|_| param.form == Form::Function));
                    function.is_some() || self.is_native(name)
                }
                _ => {
                    footprint.calls_values = true;
                    true
                }
            };
            if !is_known {
                (footprint.statics, footprint.uses_globals) = (Some(0..=u32::MAX), true);
            }
        }
        footprint
    }
}
