//! Random programs that are correct on every path, whichever way their conditions go.
//!
//! Conditions come from "dice": an integer that starts as the length of the command line and is
//! scrambled before each use, so the analyser cannot know it and each run can take other paths.

use std::mem;

use fastrand::Rng;

use super::state::{REGISTERS, State, Target, Type, Value};

const TYPES: [Type; 8] = {
    use Type::{Boolean, Float, Integer, Struct, Text, Vector};
    [Integer, Integer, Text, Text, Float, Boolean, Vector, Struct]
};
const MAX_NESTING: u32 = 3;
const MAX_CALL_NESTING: u32 = 2;
const SCRAMBLE: &str = "integer %2 1103515245\nmul %1 %1 %2\niinc %1";

/// Appends a piece of code. Slips keep the lines of one piece together.
macro_rules! emit {
    ($generator:ident, $($format:tt)*) => {{
        let piece = format!($($format)*);
        $generator.body.code.push(piece);
    }};
}

#[derive(Clone)]
struct Signature {
    name: String,
    /// After the dice: each type, and whether it is passed as a pointer.
    parameters: Vec<(Type, bool)>,
    result: Type,
    /// How deep the calls below it can go.
    height: u32,
    throws: bool,
}

#[derive(Default)]
struct Body {
    code: Vec<String>,
    /// The states in which the innermost loop of this body can be left.
    breaks: Option<(u32, Vec<State>)>,
    /// What a function gives, if this is one.
    result: Option<Type>,
}

pub struct Generator<'a> {
    random: &'a mut Rng,
    element: Type,
    finished: Vec<String>,
    functions: Vec<Signature>,
    body: Body,
    state: State,
    names: u32,
    nesting: u32,
    height: u32,
    /// How many more compound statements the program may have.
    allowance: u32,
}

/// The pieces of a program.
pub fn generate(random: &mut Rng) -> Vec<String> {
    let mut generator = Generator {
        element: if random.bool() { Type::Integer } else { Type::Text },
        allowance: random.u32(1..10),
        random,
        finished: Vec::new(),
        functions: Vec::new(),
        body: Body::default(),
        state: State::default(),
        names: 0,
        nesting: 0,
        height: MAX_CALL_NESTING,
    };
    generator.begin_function("main/1", Type::Integer);
    emit!(generator, "vlen %1 local %0 parameters\n{SCRAMBLE}\n{SCRAMBLE}");
    for _ in 0..3 {
        generator.define();
    }
    for _ in 0..3 {
        generator.statements();
    }
    emit!(generator, "izero %0 local\nreturn\n.end");
    [generator.body.code, generator.finished].concat()
}

impl Generator<'_> {
    fn fresh(&mut self) -> u32 {
        self.names += 1;
        self.names
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        self.random.choice(choices).copied()
    }

    fn any_type(&mut self) -> Type {
        TYPES[self.random.usize(..TYPES.len())]
    }

    fn register(&mut self, test: impl Fn(Value) -> bool) -> Option<(usize, Value)> {
        let register = self.pick(&self.state.holding(test))?;
        Some((register, self.state.0[register]?))
    }

    /// A register whose value may be moved or destroyed.
    fn movable(&mut self, kind: Type) -> Option<(usize, Value)> {
        self.register(|it| it.kind == kind && it.points_at.is_none() && !it.is_pinned)
    }

    /// An operand that reads a value of this type, directly or through a pointer.
    fn source(&mut self, kind: Type) -> Option<String> {
        let (register, value) = self.register(|it| it.kind == kind)?;
        Some(format!("{}{register}", if value.points_at.is_some() { '*' } else { '%' }))
    }

    fn target(&mut self) -> Option<usize> {
        let unused: Vec<_> = REGISTERS.filter(|&it| self.state.0[it].is_none()).collect();
        let is_thrifty = self.random.bool();
        self.pick(&unused).filter(|_| is_thrifty).or_else(|| self.pick(&self.state.writable()))
    }

    fn store(&mut self, register: usize, kind: Type, points_at: Option<Target>) {
        let value = Value { id: self.fresh(), kind, points_at, length: 0, is_pinned: false };
        self.state.set(register, Some(value));
    }

    fn literal(&mut self, register: usize, kind: Type) -> String {
        let number = self.random.u32(1..50);
        match kind {
            Type::Integer => format!("integer %{register} {number}"),
            Type::Float => format!("float %{register} {number}.5"),
            Type::Text => format!("text %{register} \"t{number}\""),
            Type::Boolean => format!("lt %{register} %1 %1"),
            Type::Vector => format!("vector %{register}"),
            Type::Struct => {
                let field = self.literal(2, self.element);
                format!("struct %{register}\n{field}\nstructinsert %{register} (atom %0 'k') %2")
            }
        }
    }

    fn make(&mut self, register: usize, kind: Type) {
        emit!(self, "{}", self.literal(register, kind));
        self.store(register, kind, None);
    }

    fn define(&mut self) -> Option<()> {
        let (target, kind) = (self.target()?, self.any_type());
        self.make(target, kind);
        Some(())
    }

    fn statements(&mut self) {
        for _ in 0..self.random.u32(1..7) {
            // A statement that finds no suitable register gives way to another.
            (0..8).find_map(|_| self.statement());
        }
    }

    fn statement(&mut self) -> Option<()> {
        match self.random.u32(..30) {
            0..2 => self.define(),
            2..8 => self.compute(),
            8..12 => self.shuffle(),
            12..15 => self.point(),
            15..20 => self.container(),
            20 => self.leave_early(),
            _ if self.allowance == 0 || self.nesting == MAX_NESTING => None,
            choice => {
                (self.allowance, self.nesting) = (self.allowance - 1, self.nesting + 1);
                match choice {
                    21..24 => self.branch(),
                    24..26 => self.repeat(),
                    26..28 => _ = self.call(false),
                    _ => self.guard(),
                }
                self.nesting -= 1;
                Some(())
            }
        }
    }

    fn compute(&mut self) -> Option<()> {
        let (kind, target) = (self.any_type(), self.target()?);
        let (left, right) = (self.source(kind)?, self.source(kind)?);
        let (code, result) = match (kind, self.random.u32(..4)) {
            (_, 0) => (format!("print {left}"), None),
            (Type::Integer, 1) => (format!("iinc {left}"), None),
            (Type::Float, 1) => (format!("ftoi %{target} {left}"), Some(Type::Integer)),
            (Type::Integer | Type::Float, 2) => {
                (format!("add %{target} {left} {right}"), Some(kind))
            }
            (Type::Integer | Type::Float, _) => {
                (format!("lt %{target} {left} {right}"), Some(Type::Boolean))
            }
            (Type::Text, 1) => (format!("textlength %{target} {left}"), Some(Type::Integer)),
            (Type::Text, 2) => (format!("texteq %{target} {left} {right}"), Some(Type::Boolean)),
            (Type::Boolean, 1) => (format!("and %{target} {left} {right}"), Some(kind)),
            (Type::Vector, 1 | 2) => (format!("vlen %{target} {left}"), Some(Type::Integer)),
            _ => (format!("copy %{target} {left}"), Some(kind)),
        };
        emit!(self, "{code}");
        if let Some(result) = result {
            self.store(target, result, None);
        }
        Some(())
    }

    fn shuffle(&mut self) -> Option<()> {
        let ((from, value), to) = (self.register(|it| !it.is_pinned)?, self.target()?);
        match self.random.u32(..6) {
            _ if from == to => return None,
            0 => {
                emit!(self, "delete %{from}");
                self.state.set(from, None);
            }
            1 | 2 => {
                emit!(self, "swap %{to} %{from}");
                self.state.0.swap(from, to);
            }
            3 if value.points_at.is_some() => {
                emit!(self, "copy %{to} %{from}");
                self.store(to, value.kind, value.points_at);
            }
            _ => {
                emit!(self, "move %{to} %{from}");
                self.state.0[from] = None;
                self.state.set(to, Some(value));
            }
        }
        Some(())
    }

    fn point(&mut self) -> Option<()> {
        let (from, value) = self.register(|it| it.points_at.is_none())?;
        let to = self.target().filter(|&to| to != from)?;
        emit!(self, "ptr %{to} %{from}");
        self.store(to, value.kind, Some(Target::Value(value.id)));
        Some(())
    }

    /// Code that fails unless the register holds an element, so that no slip mixes a container.
    fn vet(&self, register: usize) -> String {
        match self.element {
            Type::Integer => format!("iinc %{register}"),
            _ => format!("textlength %2 %{register}"),
        }
    }

    fn container(&mut self) -> Option<()> {
        let is_container = |it: Value| matches!(it.kind, Type::Vector | Type::Struct);
        let (at, mut container) = self.register(|it| is_container(it) && it.points_at.is_none())?;
        let (element, inside) = (self.element, Target::ElementOf(container.id));
        let target = self.target().filter(|&target| target != at)?;
        let has_element = container.kind == Type::Struct || container.length > 0;
        match (container.kind, self.random.u32(..3)) {
            (Type::Vector, 0) if has_element && !container.is_pinned => {
                emit!(self, "vpop %{target} %{at}");
                container.length -= 1;
                self.state.forget_pointers_to(inside);
                self.store(target, element, None);
            }
            (kind, 1) if has_element => {
                match kind {
                    Type::Vector => emit!(self, "vat %{target} %{at} (izero %2)"),
                    _ => emit!(self, "structat %{target} %{at} (atom %2 'k')"),
                }
                self.store(target, element, Some(inside));
            }
            (Type::Struct, _) if container.is_pinned => return None,
            (kind, _) => {
                if self.movable(element).is_none() {
                    self.make(target, element);
                }
                let (from, _) = self.movable(element)?;
                if kind == Type::Vector {
                    emit!(self, "{}\nvpush %{at} %{from}", self.vet(from));
                    container.length += 1;
                } else {
                    emit!(self, "{}\nstructinsert %{at} (atom %2 'k') %{from}", self.vet(from));
                    self.state.forget_pointers_to(inside);
                }
                self.state.set(from, None);
            }
        }
        self.state.0[at] = Some(container);
        Some(())
    }

    /// Goes on to the next piece or to the mark, as the dice fall.
    fn maybe_skip_to(&mut self, mark: u32) {
        match self.source(Type::Boolean).filter(|_| self.random.u32(..4) == 0) {
            Some(condition) => emit!(self, "if {condition} +1 m{mark}"),
            None => self.roll(mark),
        }
    }

    fn roll(&mut self, mark: u32) {
        emit!(self, "{SCRAMBLE}\nif (lt %2 %1 %2) +1 m{mark}");
    }

    fn mark(&mut self, mark: u32) {
        emit!(self, ".mark: m{mark}\nnop");
    }

    fn join(&mut self, other: &State) {
        self.state = mem::take(&mut self.state).join(other, || self.fresh());
    }

    fn branch(&mut self) {
        let (otherwise, end) = (self.fresh(), self.fresh());
        self.maybe_skip_to(otherwise);
        let before = self.state.clone();
        self.statements();
        emit!(self, "jump m{end}");
        self.mark(otherwise);
        let first = mem::replace(&mut self.state, before);
        if self.random.bool() {
            self.statements();
        }
        self.mark(end);
        self.join(&first);
    }

    /// Each value either stays put throughout, or is made again with its type before each round.
    fn repeat(&mut self) {
        let before = self.state.clone();
        for register in before.holding(|it| !it.is_pinned) {
            let is_pinned = self.random.bool();
            let id = self.fresh();
            self.state.0[register] = before.0[register].and_then(|it| match is_pinned {
                true => Some(Value { is_pinned, ..it }),
                false => it.points_at.is_none().then_some(Value { id, length: 0, ..it }),
            });
        }
        self.state.forget_dangling();
        let (head, top, end) = (self.state.clone(), self.fresh(), self.fresh());
        let outer = self.body.breaks.replace((end, Vec::new()));
        let tests_first = self.random.bool();
        self.mark(top);
        if tests_first {
            self.roll(end);
        }
        self.statements();
        for register in head.holding(|it| !it.is_pinned) {
            let (wanted, found) = (head.0[register].unwrap(), self.state.0[register]);
            if found.is_none_or(|found| found.kind != wanted.kind || found.points_at.is_some()) {
                self.make(register, wanted.kind);
            }
        }
        if tests_first {
            self.state = head;
        } else {
            self.roll(end);
        }
        emit!(self, "jump m{top}");
        self.mark(end);
        for state in mem::replace(&mut self.body.breaks, outer).unwrap().1 {
            self.join(&state);
        }
        for (now, before) in self.state.0.iter_mut().zip(before.0) {
            if let Some(now) = now {
                now.is_pinned = before.is_some_and(|it| it.is_pinned);
            }
        }
    }

    /// A conditional `break` or `return`.
    fn leave_early(&mut self) -> Option<()> {
        let exit = match &mut self.body.breaks {
            Some((end, states)) => {
                states.push(self.state.clone());
                format!("jump m{end}")
            }
            None => self.literal_result(self.body.result?),
        };
        let mark = self.fresh();
        self.maybe_skip_to(mark);
        emit!(self, "{exit}");
        self.mark(mark);
        Some(())
    }

    fn literal_result(&mut self, kind: Type) -> String {
        match self.movable(kind) {
            Some((register, _)) => format!("move %0 %{register}\nreturn"),
            None => format!("{}\nmove %0 %3\nreturn", self.literal(3, kind)),
        }
    }

    fn begin_function(&mut self, name: &str, result: Type) {
        self.body.result = Some(result);
        emit!(self, ".function: {name}\nallocate_registers %{} local", REGISTERS.end + 1);
    }

    /// Writes another body, and returns to this one.
    fn aside(&mut self, write: impl FnOnce(&mut Self)) {
        let outer = mem::take(&mut self.body);
        write(self);
        self.finished.extend(mem::replace(&mut self.body, outer).code);
    }

    fn maybe_throw(&mut self) {
        let mark = self.fresh();
        self.roll(mark);
        emit!(self, "throw (exception %2 (atom %2 'Oops') void)");
        self.mark(mark);
    }

    fn function(&mut self, throws: bool) -> Signature {
        let count = self.random.usize(..3);
        let held = (0..count).filter_map(|_| self.register(|_| true));
        let parameters: Vec<_> = held.map(|(_, it)| (it.kind, it.points_at.is_some())).collect();
        let (name, result) =
            (format!("f{}/{}", self.fresh(), parameters.len() + 1), self.any_type());
        let outer = (mem::take(&mut self.state), self.nesting, self.height);
        (self.nesting, self.height) = (1, self.height - 1);
        self.aside(|it| {
            it.begin_function(&name, result);
            emit!(it, "move %1 local %0 parameters");
            for ((slot, register), &(kind, is_pointer)) in (1..).zip(REGISTERS).zip(&parameters) {
                emit!(it, "move %{register} local %{slot} parameters");
                it.store(register, kind, is_pointer.then_some(Target::Outside));
            }
            it.statements();
            if throws {
                it.maybe_throw();
            }
            emit!(it, "{}", it.literal_result(result));
            emit!(it, ".end");
        });
        let signature = Signature { name, parameters, result, height: self.height, throws };
        (self.state, self.nesting, self.height) = outer;
        self.functions.push(signature.clone());
        signature
    }

    /// Gives the state in which an exception of the callee would arrive.
    fn call(&mut self, throws: bool) -> Option<State> {
        let fits = |it: &&Signature| it.throws == throws && it.height < self.height;
        let known: Vec<_> = self.functions.iter().filter(fits).cloned().collect();
        let callee = match self.random.choice(known) {
            Some(known) if self.random.bool() => known,
            _ if self.height == 0 => return None,
            _ => self.function(throws),
        };
        let (mut state, mut code) = (self.state.clone(), Vec::new());
        let has_pointers = callee.parameters.iter().any(|&(_, is_pointer)| is_pointer);
        for (slot, &(kind, is_pointer)) in (1..).zip(&callee.parameters) {
            let fitting =
                state.holding(|it| it.kind == kind && it.points_at.is_some() == is_pointer);
            let register = self.pick(&fitting)?;
            let is_moved = !has_pointers && !state.0[register]?.is_pinned && self.random.bool();
            let op = if is_moved { "move" } else { "copy" };
            code.push(format!("{op} %{slot} arguments %{register} local"));
            if is_moved {
                state.set(register, None);
            }
        }
        emit!(self, "{SCRAMBLE}\nframe %{}\ncopy %0 arguments %1 local", code.len() + 1);
        self.body.code.append(&mut code);
        self.state = state.clone();
        match self.target() {
            Some(target) => {
                emit!(self, "call %{target} {}", callee.name);
                self.store(target, callee.result, None);
            }
            None => emit!(self, "call void {}", callee.name),
        }
        Some(state)
    }

    /// A block that can throw at one point, and its handler.
    fn guard(&mut self) {
        let (name, way) = (self.fresh(), self.random.u32(..3));
        let tag = if way == 0 { "Zero_division" } else { "Oops" };
        emit!(self, "try\ncatch \"{tag}\" handler{name}\nenter block{name}");
        let mut thrown = None;
        self.aside(|it| {
            emit!(it, ".block: block{name}");
            it.statements();
            thrown = if way == 1 { it.call(true) } else { None };
            if way == 0 {
                // The first quotient is zero about half of the time.
                let sign = "integer %2 2147483647\nmul %2 %2 %2\ndiv %2 %1 %2";
                emit!(it, "{SCRAMBLE}\n{sign}\ndiv %2 %2 %2");
            } else if thrown.is_none() {
                it.maybe_throw();
            }
            thrown.get_or_insert_with(|| it.state.clone());
            it.statements();
            emit!(it, "leave\n.end");
        });
        let finished = mem::replace(&mut self.state, thrown.unwrap());
        self.aside(|it| {
            emit!(it, ".block: handler{name}\ndraw void");
            it.statements();
            emit!(it, "leave\n.end");
        });
        self.join(&finished);
    }
}
