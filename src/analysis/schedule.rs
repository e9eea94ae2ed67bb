//! The order in which functions are analysed: callees first, and independent ones in parallel.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::program::Program;
use super::root::{Context, Harvest, Scratch, confirm, summarise};
use super::summary::{Effects, Messages, Summary};
use crate::diagnostic::{Finding, Rule};
use crate::graph::Components;
use crate::ir::{BodyId, BodyKind, Origin};

/// How often mutually recursive functions are analysed before they count as unknown to each other.
const MAX_ROUNDS: usize = 16;
/// A level with fewer instructions than this is not worth waking another thread for.
const PARALLEL_INSTRUCTIONS: usize = 4_000;

/// The summary of every function, and what each one's analysis found.
pub(super) struct Results {
    pub summaries: Vec<Option<Summary>>,
    /// By body, where there is anything.
    pub harvests: Vec<Option<Box<Harvest>>>,
}

type Analysed = (BodyId, Option<Summary>, Option<Box<Harvest>>);

struct Scheduler<'p> {
    program: &'p Program<'p>,
    text: &'p crate::source::Sources,
    describes: bool,
    scratch: Scratch,
    results: Results,
}

pub(super) fn analyse_all<'p>(
    program: &'p Program<'p>,
    text: &'p crate::source::Sources,
    describes: bool,
) -> Results {
    let module = program.module;
    let mut components = Components::default();
    components.find(
        &program.uses,
        module.body_ids().filter(|&id| module[id].origin != Origin::Compiled).map(|id| id.0),
    );
    let groups = by_level(program, &components);
    let count = module.bodies().len();
    let results = Results {
        summaries: vec![None; count],
        harvests: std::iter::repeat_with(|| None).take(count).collect(),
    };
    let mut scheduler =
        Scheduler { program, text, describes, scratch: Scratch::default(), results };

    scheduler.run(&groups, None);
    // Now that everything sent is known, whatever receives is analysed again.
    if let Some(mailbox) = scheduler.mailbox() {
        let summaries = &scheduler.results.summaries;
        let main = program.world.main.map(|main| main.0);
        let reached = program.uses.reachable(main);
        let receives = |&member: &u32| {
            reached[member as usize]
                && summaries[member as usize]
                    .as_ref()
                    .is_some_and(|summary| summary.effects.has(Effects::RECEIVES))
        };
        let receivers: Vec<_> =
            groups.iter().copied().filter(|(_, members)| members.iter().any(receives)).collect();
        scheduler.run(&receivers, Some(&mailbox));
    }
    scheduler.lone_blocks(&components);
    scheduler.results
}

/// Each group of mutually recursive bodies, with the length of the longest chain of groups below
/// it, in order of that.
fn by_level<'c>(program: &Program<'_>, components: &'c Components) -> Vec<(u32, &'c [u32])> {
    let mut heights = vec![0; program.uses.node_count()];
    let mut groups = Vec::with_capacity(components.iter().len());
    for members in components.iter() {
        let used = members.iter().flat_map(|&member| program.uses.successors(member));
        let level = used.map(|&used| heights[used as usize]).max().unwrap_or(0);
        members.iter().for_each(|&member| heights[member as usize] = level + 1);
        groups.push((level, members));
    }
    groups.sort_by_key(|&(level, _)| level);
    groups
}

impl Scheduler<'_> {
    fn run(&mut self, groups: &[(u32, &[u32])], mailbox: Option<&Messages>) {
        let (program, tentative) = (self.program, &FxHashMap::default());
        let mut analysed = Vec::new();
        for level in groups.chunk_by(|a, b| a.0 == b.0) {
            let context = Context {
                program,
                text: self.text,
                summaries: &self.results.summaries,
                tentative,
                mailbox,
                describes: self.describes,
            };
            let size: usize = level
                .iter()
                .map(|(_, members)| program.module[BodyId(members[0])].code.len())
                .sum();
            if level.len() > 1 && size > PARALLEL_INSTRUCTIONS {
                let pieces =
                    level.par_chunks(level.len().div_ceil(16 * rayon::current_num_threads()));
                analysed.par_extend(pieces.flat_map_iter(|piece| {
                    let (mut scratch, mut analysed) =
                        (Scratch::default(), Vec::with_capacity(piece.len()));
                    piece.iter().for_each(|(_, members)| {
                        analyse_group(context, &mut scratch, members, &mut analysed)
                    });
                    analysed
                }));
            } else {
                level.iter().for_each(|(_, members)| {
                    analyse_group(context, &mut self.scratch, members, &mut analysed)
                });
            }
            for (function, summary, harvest) in analysed.drain(..) {
                self.results.summaries[function.index()] = summary;
                self.results.harvests[function.index()] = harvest;
            }
        }
    }

    /// Everything that the program sends, if it receives and nothing out of sight can send.
    fn mailbox(&self) -> Option<Messages> {
        let main = self.results.summaries[self.program.world.main?.index()].as_ref()?;
        let is_known = main.effects.has(Effects::RECEIVES)
            && !main.effects.has(Effects::UNKNOWN_SENDS)
            && !self.program.world.is_open;
        is_known.then(|| main.sends.clone())
    }

    /// Analyses the blocks that no function was seen to run, in registers of which nothing is
    /// known.
    fn lone_blocks(&mut self, components: &Components) {
        let module = self.program.module;
        let mut is_covered = vec![false; module.bodies().len()];
        self.results
            .harvests
            .iter()
            .flatten()
            .flat_map(|harvest| &harvest.blocks)
            .for_each(|block| is_covered[block.index()] = true);
        let tentative = &FxHashMap::default();
        let context = Context {
            program: self.program,
            text: self.text,
            summaries: &self.results.summaries,
            tentative,
            mailbox: None,
            describes: self.describes,
        };
        for block in components.iter().rev().flatten().map(|&member| BodyId(member)) {
            if module[block].kind == BodyKind::Block
                && module[block].origin == Origin::Source
                && !is_covered[block.index()]
            {
                let (_, mut harvest) = summarise(context, &mut self.scratch, block);
                confirm(context, &mut self.scratch, block, &mut harvest);
                harvest.blocks.iter().for_each(|inner| is_covered[inner.index()] = true);
                self.results.harvests[block.index()] = Some(harvest.into());
            }
        }
    }
}

fn analyse_group(
    context: Context<'_>,
    scratch: &mut Scratch,
    members: &[u32],
    analysed: &mut Vec<Analysed>,
) {
    let program = context.program;
    let is_function = |&id: &BodyId| {
        program.module[id].kind != BodyKind::Block
            && program.analysable(program.module[id].name) == Some(id)
    };
    let mut functions = members.iter().map(|&member| BodyId(member)).filter(is_function);
    let mut finish =
        |context: Context<'_>, scratch: &mut Scratch, function, summary, mut harvest: Harvest| {
            confirm(context, scratch, function, &mut harvest);
            analysed.push((function, summary, (!harvest.is_empty()).then(|| harvest.into())));
        };
    if members.len() == 1 && !program.uses.successors(members[0]).contains(&members[0]) {
        if let Some(function) = functions.next() {
            let (summary, harvest) = summarise(context, scratch, function);
            finish(context, scratch, function, summary, harvest);
        }
        return;
    }

    let functions: Vec<_> = functions.collect();
    let (tentative, harvests) = solve_recursion(context, scratch, &functions);
    let context = Context { tentative: &tentative, ..context };
    for (function, harvest) in functions.into_iter().zip(harvests) {
        finish(context, scratch, function, tentative.get(&function).cloned(), harvest);
    }
}

/// Finds the least summaries that are consistent with each other.
fn solve_recursion(
    context: Context<'_>,
    scratch: &mut Scratch,
    functions: &[BodyId],
) -> (FxHashMap<BodyId, Summary>, Vec<Harvest>) {
    let mut tentative: FxHashMap<_, _> =
        functions.iter().map(|&function| (function, Summary::bottom())).collect();
    let mut harvests = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let mut changed = false;
        harvests.clear();
        for &function in functions {
            let (summary, harvest) =
                summarise(Context { tentative: &tentative, ..context }, scratch, function);
            changed |= summary.as_ref() != tentative.get(&function);
            match summary {
                Some(summary) => tentative.insert(function, summary),
                None => tentative.remove(&function),
            };
            harvests.push(harvest);
        }
        if !changed {
            return (tentative, harvests);
        }
    }

    // Each takes the others for functions that it cannot see.
    let (summaries, mut harvests): (Vec<_>, Vec<_>) =
        functions.iter().map(|&function| summarise(context, scratch, function)).unzip();
    let first = &context.program.module[functions[0]];
    if first.origin == Origin::Source {
        let message =
            "the types of this recursion do not settle, so its recursive calls are not checked";
        harvests[0].findings.push(Finding::new(Rule::AnalysisIncomplete, first.name_span, message));
    }
    (
        functions
            .iter()
            .zip(summaries)
            .filter_map(|(&function, summary)| Some((function, summary?)))
            .collect(),
        harvests,
    )
}
