//! Lists the abstract states, for those who work on the analyser.

use std::fmt::{self, Write};

use super::Descriptions;
use crate::analysis::calls::{Follows, Plan, Solver};
use crate::analysis::cfg::{Cfg, slot};
use crate::analysis::domain::{Certainty, FIRST_CELL, State};
use crate::analysis::events::Detail;
use crate::analysis::passes::Passes;
use crate::limits::Precision;
use crate::types::{Head, Target, Type};

/// Each context of each function, with every state that reaches each of its instructions.
pub fn dump_states(passes: Passes<'_, '_>) -> Descriptions {
    let program = passes.program;
    let mut solver = passes.solver(Plan {
        precision: Precision::USUAL,
        follows: Follows::All,
        notes: Detail::None,
        keeps_states: true,
    });
    let is_live = program.uses.reachable(program.world.main.map(|main| main.0));
    let main = program.world.main.filter(|&main| program.is_analysable(main));
    passes.solve_roots(
        &mut solver,
        &main.into_iter().chain(passes.other_roots(&is_live)).collect::<Vec<_>>(),
    );
    solver.states.sort_by_key(|&(id, node, _)| (id, node));
    let mut states = String::new();
    write_states(&mut states, passes, &solver).expect("a string takes any text");
    Descriptions { states, ..Descriptions::default() }
}

fn write_states<'t>(
    out: &mut String,
    passes: Passes<'_, 't>,
    solver: &Solver<'_, 't>,
) -> fmt::Result {
    let program = passes.program;
    for states in solver.states.chunk_by(|a, b| a.0 == b.0) {
        let function = solver.activations[states[0].0 as usize].context.function;
        let cfg = program.cfg(function);
        writeln!(out, "{} in context {}", program.module.name_of(function), states[0].0)?;
        for at_node in states.chunk_by(|a, b| a.1 == b.1) {
            let instruction = cfg.instruction(program, at_node[0].1);
            let line = passes.sources.file(instruction.span).line_of(instruction.span.start);
            let name = if Some(at_node[0].1) == cfg.epilogue {
                "(deferred calls)"
            } else {
                instruction.op.mnemonic()
            };
            writeln!(out, "  line {line}: {name}")?;
            for (_, _, state) in at_node {
                writeln!(out, "    {}", Shown { passes, cfg, state, value: None })?;
            }
        }
    }
    Ok(())
}

/// A state or, with `value`, one of its values, with all that the analysis knows of it.
#[derive(Clone, Copy)]
struct Shown<'a, 't> {
    passes: Passes<'a, 't>,
    cfg: &'a Cfg,
    state: &'a State<'t>,
    value: Option<Type<'t>>,
}

impl<'t> Shown<'_, 't> {
    fn of(self, value: Type<'t>) -> Self {
        Self { value: Some(value), ..self }
    }

    fn root(self, root: u32) -> String {
        let layout = &self.cfg.layout;
        let sets = [
            (&layout.parameters, " parameters"),
            (&layout.arguments, " arguments"),
            (&layout.locals, ""),
        ];
        match sets.into_iter().find(|(slots, _)| slots.contains(&root)) {
            Some((slots, set)) => format!("%{}{set}", root - slots.start),
            None if root >= FIRST_CELL => format!("cell {}", root - FIRST_CELL),
            None if root < slot::PARAMETERS => {
                ["hand", "statics", "process", "caught"][root as usize].into()
            }
            None if root == layout.frame => "frame".into(),
            None if layout.handlers.contains(&root) => "handlers".into(),
            None if root == layout.closure => "closure".into(),
            None => "deferred".into(),
        }
    }

    fn list(self, f: &mut fmt::Formatter<'_>, separator: &str, values: &[Type<'t>]) -> fmt::Result {
        values.iter().enumerate().try_for_each(|(at, &it)| {
            write!(f, "{}{}", if at > 0 { separator } else { "" }, self.of(it))
        })
    }

    fn state(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = self.state;
        f.write_str(match state.path.certainty {
            _ if state.path.is_recovering => "[recovering]",
            Certainty::Always => "[always]",
            Certainty::ForSomeInput => "[some input]",
            Certainty::Guess(..) => "[guess]",
        })?;
        let uses_process = self.passes.program.footprint(self.cfg.function).uses_process;
        for (root, &value) in (0..).zip(&state.slots).chain((FIRST_CELL..).zip(&state.cells)) {
            let is_blank = value.is_empty()
                || value.is_never()
                || root == slot::STATICS && value.parts().len() == 1;
            if !is_blank && (root != slot::PROCESS || uses_process) {
                write!(f, " {} = {};", self.root(root), self.of(value))?;
            }
        }
        for (id, fact) in state.facts.iter().enumerate().filter(|(_, fact)| !fact.ty.is_never()) {
            write!(f, " ${id}: {}{};", if fact.is_free { "free " } else { "" }, self.of(fact.ty))?;
        }
        Ok(())
    }

    fn compound(self, f: &mut fmt::Formatter<'_>, ty: Type<'t>, head: Head) -> fmt::Result {
        let (parts, symbols) = (ty.parts(), &self.passes.program.module.symbols);
        match (head, ty.record(), ty.vector()) {
            (_, Some(record), _) => {
                f.write_str(if let Head::Closure(name) = head { &symbols[name] } else { "" })?;
                let fields = record
                    .fields()
                    .map(|(key, value)| format!("{}: {}", self.of(key), self.of(value)));
                let rest =
                    (!record.rest.is_empty()).then(|| format!("...: {}", self.of(record.rest)));
                write!(f, "{{{}}}", fields.chain(rest).collect::<Vec<_>>().join(", "))
            }
            (_, _, Some(vector)) => {
                let items = vector.items.iter().map(|&it| self.of(it).to_string());
                let rest = (!vector.is_exact()).then(|| {
                    format!("...: {}; length {}", self.of(vector.rest), self.of(vector.length))
                });
                write!(f, "[{}]", items.chain(rest).collect::<Vec<_>>().join(", "))
            }
            (Head::Union, ..) => self.list(f, " or ", parts),
            (Head::Pointer(Target::Expired { .. }), ..) => f.write_str("expired pointer"),
            (Head::Pointer(target) | Head::Shared(target), ..) => {
                let root =
                    if let Target::Root(root) = target { self.root(root) } else { "?".into() };
                write!(f, "{}{root}", if parts.is_empty() { "shared " } else { "&" })?;
                parts.iter().skip(1).try_for_each(|&step| write!(f, "[{}]", self.of(step)))?;
                parts
                    .first()
                    .filter(|view| !view.is_never())
                    .map_or(Ok(()), |&view| write!(f, " as {}", self.of(view)))
            }
            _ => {
                write!(f, "{head:?}(")?;
                self.list(f, ", ", parts)?;
                f.write_str(")")
            }
        }
    }
}

impl fmt::Display for Shown<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(value) = self.value else { return self.state(f) };
        match (value, value.interval()) {
            (Type::Any(kinds), _) => write!(f, "{kinds}"),
            (Type::Integer(number), _) => write!(f, "{number}"),
            (_, Some(interval)) => {
                let bound = |bound: i64| {
                    if bound == i64::MIN || bound == i64::MAX {
                        String::new()
                    } else {
                        bound.to_string()
                    }
                };
                write!(f, "{}..{}", bound(interval.low), bound(interval.high))?;
                interval.hole.map_or(Ok(()), |hole| write!(f, " but {hole}"))
            }
            (Type::Float(bits), _) => write!(f, "{:?}", f64::from_bits(bits)),
            (Type::Boolean(truth), _) => write!(f, "{truth}"),
            (Type::Atom(name), _) => write!(f, "'{}'", name.text().escape_debug()),
            (Type::Text(name), _) => write!(f, "{name:?}"),
            (Type::String(name), _) => write!(f, "b{name:?}"),
            (Type::Function(name), _) => f.write_str(&self.passes.program.module.symbols[name]),
            (Type::Token(number), _) => write!(f, "{number}"),
            (Type::Symbolic { id, offset: 0 }, _) => write!(f, "${id}"),
            (Type::Symbolic { id, offset }, _) => write!(f, "${id}{offset:+}"),
            (Type::Node(node), _) => self.compound(f, value, node.head),
            _ => write!(f, "{value:?}"),
        }
    }
}
