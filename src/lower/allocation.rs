//! Supplies `allocate_registers` to the functions that lack it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::ir::{
    Access, Body, BodyId, BodyKind, Code, Instruction, MIN_CLOSURE_REGISTERS, Module, Operand,
    Origin, Register, Set,
};
use crate::isa::{Form, Op};
use crate::symbol::Symbol;

/// What a function gets when `@`, or a block of another module, may reach any register.
const OPEN_ENDED_ALLOCATION: u16 = 256;

fn lacks_allocation(body: &Body) -> bool {
    body.kind == BodyKind::Function
        && body.has_known_flow()
        && !body.code.has(Op::AllocateRegisters)
}

/// `frame_hint` is the largest register count that a 2017 `frame` asked for its callee.
pub(super) fn supply_missing(module: &mut Module, frame_hint: u16) {
    if !module.bodies().iter().any(lacks_allocation) {
        return;
    }
    let closure_bodies = separate_closure_bodies(module);
    let needs = needs(module, frame_hint.max(OPEN_ENDED_ALLOCATION));
    for id in module.body_ids() {
        let (body, need) = (&module[id], needs[id.index()]);
        let is_complete = body.origin == Origin::Exempt && need == 0;
        if lacks_allocation(body) && !is_complete && closure_bodies.binary_search(&id).is_err() {
            let mut code = Code::default();
            code.synthesise(
                Op::AllocateRegisters,
                &[Register::local(need.max(1)).into()],
                body.name_span,
            );
            module.replace(id, body.rewritten(code, |_, instruction, new| new.push(instruction)));
        }
    }
}

/// Allocating discards a closure's captures, so a `.function:` that is made into a closure must
/// not. One that is also used by name is copied. Returns the bodies to leave alone, sorted.
fn separate_closure_bodies(module: &mut Module) -> Vec<BodyId> {
    let mut makers = FxHashMap::<BodyId, Vec<(BodyId, usize)>>::default();
    let mut used_by_name = vec![false; module.bodies().len()];
    for user in module.body_ids() {
        for (index, instruction) in module[user].code.iter().enumerate() {
            for used in named(instruction).filter_map(|name| module.definition(name)) {
                match instruction.op {
                    Op::Closure => makers.entry(used).or_default().push((user, index)),
                    _ => used_by_name[used.index()] = true,
                }
            }
        }
    }
    let mut bodies: Vec<_> =
        makers.keys().copied().filter(|&id| lacks_allocation(&module[id])).collect();
    bodies.sort_unstable();
    let shared: Vec<_> = bodies.extract_if(.., |id| used_by_name[id.index()]).collect();
    let renamed: Vec<_> = shared.iter().map(|&id| (id, closure_name(module, id))).collect();
    for &(id, name) in &renamed {
        for &(maker, index) in &makers[&id] {
            module.code_mut(maker).set_operand(index, 1, Operand::Name(name));
        }
    }
    for (id, name) in renamed {
        module.push(Body { name, kind: BodyKind::Closure, ..module[id].clone() });
    }
    bodies
}

fn closure_name(module: &mut Module, function: BodyId) -> Symbol {
    let mut name = module.name_of(function).to_owned();
    while module.symbols.get(&name).is_some() {
        name = name.replacen('/', "__closure/", 1);
    }
    module.symbols.intern(&name)
}

fn named(instruction: Instruction<'_>) -> impl Iterator<Item = Symbol> {
    instruction.operands.iter().filter_map(|operand| match operand {
        Operand::Name(name) => Some(*name),
        _ => None,
    })
}

/// How many local registers each body needs, counting the blocks that run in its registers and
/// the closures whose size follows its own.
fn needs(module: &Module, open_ended: u16) -> Vec<u16> {
    let mut needs = vec![0; module.bodies().len()];
    let mut users = vec![Vec::new(); needs.len()];
    for id in module.body_ids() {
        for instruction in module[id].code.iter() {
            let mut need = own_need(instruction, open_ended);
            if matches!(instruction.op, Op::Enter | Op::Catch | Op::Closure) {
                match named(instruction).next().and_then(|name| module.definition(name)) {
                    Some(used) => users[used.index()].push(id.index()),
                    None => need = need.max(open_ended),
                }
            }
            needs[id.index()] = needs[id.index()].max(need);
        }
    }
    // Greatest first, so that each body is raised at most once.
    let mut by_need: Vec<_> = (0..needs.len()).collect();
    by_need.sort_unstable_by_key(|&body| Reverse(needs[body]));
    for start in by_need {
        let mut raised = vec![start];
        while let Some(body) = raised.pop() {
            for user in std::mem::take(&mut users[body]) {
                if needs[user] < needs[body] {
                    needs[user] = needs[body];
                    raised.push(user);
                }
            }
        }
    }
    needs
}

fn own_need(instruction: Instruction<'_>, open_ended: u16) -> u16 {
    let needs = instruction.described().map(|(param, operand)| match (param.form, operand) {
        (_, Operand::Register(Register { access, set: Set::Local, index })) => {
            index.saturating_add(1).max(if access == Access::Indirect { open_ended } else { 0 })
        }
        (Form::Slot { .. }, Operand::Count(slot @ MIN_CLOSURE_REGISTERS..)) => {
            slot.saturating_add(1)
        }
        _ => 0,
    });
    let past_packed = instruction
        .packed()
        .map(|(first, count)| first.index.saturating_add(count).saturating_add(1));
    needs.chain(past_packed).max().unwrap_or(0)
}
