//! The states in which functions start when no known code calls them.

use super::cfg::{Graphs, for_each_register};
use super::domain::{Address, State};
use super::signatures::Signatures;
use super::transfer::{Context, Matcher, Role, first_process};
use crate::ir::{Access, BodyId, BodyKind, STATIC_REGISTERS, Set};
use crate::isa::{self, Kinds, Op};
use crate::types::{Head, Interval, Type, Types};

/// Main starts with the command line, which is a free input, and with nothing else.
pub fn main<'t>(program: &Graphs<'_>, types: &Types<'t>, function: BodyId) -> (Context, State<'t>) {
    let string = Type::Any(Kinds::STRING);
    let strings = |count| types.vector(&[], string, Interval::at_least(count).into());
    let arguments = match program.arity(program.module[function].name) {
        Some(1) => vec![strings(1)],
        Some(2) => vec![string, strings(0)],
        _ => Vec::new(),
    };
    let statics = types.record(Head::Struct, Type::EMPTY, []);
    let state = start([statics, first_process(types), Type::EMPTY], &arguments);
    (context(function, Some(arguments.len() as u16), Role::Main), state)
}

/// A function that any code could call. Each argument is a free input, of its declared type if it
/// has one.
pub fn any_call<'t>(
    program: &Graphs<'_>,
    types: &Types<'t>,
    signatures: &Signatures<'t>,
    function: BodyId,
) -> (Context, State<'t>) {
    let name = program.module[function].name;
    let arguments = match signatures.declared(name) {
        Some(known) => {
            let mut variables = <_>::default();
            let matcher = Matcher::new(types, &mut variables);
            let parameters = known.signature.parameters.iter();
            Some(parameters.map(|&it| matcher.substitute(with_both_numbers(types, it))).collect())
        }
        None => program.arity(name).map(|arity| vec![Type::ANY; arity.into()]),
    };
    call_with(program, types, function, arguments.as_deref())
}

/// A declared `number` can be either kind, and is not one whose kind is merely unknown.
fn with_both_numbers<'t>(types: &Types<'t>, declared: Type<'t>) -> Type<'t> {
    match declared {
        Type::Any(Kinds::NUMBER) => types.union(&mut [Kinds::INTEGER, Kinds::FLOAT].map(Type::Any)),
        _ if matches!(declared.head(), Some(Head::Folded(_))) => declared,
        _ => types.map_parts(declared, |part| with_both_numbers(types, part)),
    }
}

/// A call with these arguments, or with any number of any, in an unknown process.
pub fn call_with<'t>(
    program: &Graphs<'_>,
    types: &Types<'t>,
    function: BodyId,
    arguments: Option<&[Type<'t>]>,
) -> (Context, State<'t>) {
    let (footprint, kind) = (program.footprint(function), program.module[function].kind);
    let unknown = |is_used, fields| {
        if is_used { types.record(Head::Struct, Type::UNKNOWN, fields) } else { Type::EMPTY }
    };
    let empty_statics = match footprint.statics {
        Some(_) if kind != BodyKind::Block => never_written(program, function),
        _ => Vec::new(),
    };
    let shared = [
        unknown(footprint.statics.is_some() || footprint.uses_globals, empty_statics),
        unknown(footprint.uses_process, Vec::new()),
        if footprint.draws || kind == BodyKind::Block { Type::UNKNOWN } else { Type::EMPTY },
    ];
    let has_own_registers =
        kind == BodyKind::Function && program.module[function].code.has(Op::AllocateRegisters);
    let role = if has_own_registers { Role::Callee } else { Role::Fragment };
    (
        context(function, arguments.map(|it| it.len() as u16), role),
        start(shared, arguments.unwrap_or_default()),
    )
}

fn context(function: BodyId, arguments: Option<u16>, role: Role) -> Context {
    Context { function, statics_of: function, arguments, role, is_recovering: false }
}

fn start<'t>([statics, process, caught]: [Type<'t>; 3], arguments: &[Type<'t>]) -> State<'t> {
    let mut state = State::with_slots(vec![Type::EMPTY, statics, process, caught]);
    for &argument in arguments {
        let named = state.name(argument, true);
        state.slots.push(named);
    }
    state
}

/// The statics that a function reads and that stay empty whoever calls it, as fields.
fn never_written<'t>(program: &Graphs<'_>, function: BodyId) -> Vec<(Type<'t>, Type<'t>)> {
    let (cfg, mut read, mut written) = (program.cfg(function), 0u32, 0u32);
    for instruction in cfg.node_ids().map(|node| cfg.instruction(program, node)) {
        written |= if instruction.op == Op::Tailcall { u32::MAX } else { 0 };
        for_each_register(&instruction, |register, role| {
            let bit = 1 << register.index.min(STATIC_REGISTERS);
            match register.set {
                Set::Static if register.access == Access::Indirect => written = u32::MAX,
                Set::Static if role == isa::Role::Write || instruction.op == Op::Swap => {
                    written |= bit
                }
                Set::Static => read |= bit,
                _ => {}
            }
        });
    }
    let indexes = (0..STATIC_REGISTERS)
        .filter(|index| cfg.shows_all_uses(program) && (read & !written) >> index & 1 != 0);
    let places =
        indexes.filter_map(|index| Address::of_static(program.rank(function), index).place());
    places.map(|place| (place.path[0], Type::EMPTY)).collect()
}
