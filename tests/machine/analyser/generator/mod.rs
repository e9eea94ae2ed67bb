//! Random programs that are correct whichever way their conditions go.
//!
//! Most conditions come from "dice": an integer that starts as the length of the printed command
//! line and is scrambled before each use, so each run can take other paths. The programs stay clear
//! of the kernel's bugs, so that they run alike there.

/// Appends lines of code, each as a step of its own.
macro_rules! emit {
    ($generator:ident, $($format:tt)*) => {{
        let code = format!($($format)*);
        $generator.steps.extend(code.lines().map(String::from));
    }};
}

/// Appends lines of code as one step, which no slip and no shrinking takes apart.
macro_rules! emit_whole {
    ($generator:ident, $($format:tt)*) => {{
        let code = format!($($format)*);
        $generator.steps.push(code);
    }};
}

mod branches;
mod callbacks;
mod calls;
mod containers;
mod exceptions;
mod loops;
mod processes;
mod registers;
mod state;
mod statements;
mod storage;
mod values;
mod variants;

use std::mem;

use fastrand::Rng;

use self::calls::Signature;
use self::state::{State, Type};
use self::values::Schema;
use super::features::{Feature, Features};
use super::listing::{Body, Listing};

const MAX_CALL_NESTING: u32 = 2;
const ALLOCATE: &str = "allocate_registers %16 local";
const SCRAMBLE: &str = "integer %14 1103515245\nmul %15 %15 %14\niinc %15";

/// What kind of body is being written. A block has the role of the body that enters it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Main,
    Function,
    Closure,
    /// A deferred function. The kernel would skip its tail call.
    Deferred,
    /// The first function of a process.
    Process,
}

/// What code may assume of the process that runs it.
#[derive(Clone, Copy, Default)]
struct Context {
    /// No message arrives but those that the code asks for.
    owns_mailbox: bool,
    has_globals: bool,
}

#[derive(Clone)]
struct Scope {
    role: Role,
    context: Context,
    /// The mark that ends the innermost loop, and the states in which jumps reach it.
    breaks: Option<(u32, Vec<State>)>,
    /// The type of the result, where an early return is allowed.
    result: Option<Type>,
    /// How many compound statements of this function enclose the code.
    nesting: u32,
    /// How deep the calls below this function may go.
    height: u32,
}

impl Scope {
    fn new(role: Role, context: Context, height: u32) -> Self {
        Self { role, context, breaks: None, result: None, nesting: 0, height }
    }
}

struct Generator<'a> {
    random: &'a mut Rng,
    features: Features,
    /// What every name starts with.
    prefix: &'a str,
    schema: Schema,
    bodies: Vec<Body>,
    functions: Vec<Signature>,
    names: u32,
    /// How many more compound statements the program may have.
    allowance: u32,
    steps: Vec<String>,
    scope: Scope,
    state: State,
}

/// An executable that uses some of the features. Its first body is main.
pub fn program(random: &mut Rng, features: Features) -> Listing {
    let seed = "text %14 local %0 parameters\ntextlength %15 %14";
    let header = format!(".function: main/1\n{ALLOCATE}\n{seed}\n{SCRAMBLE}\n{SCRAMBLE}");
    Generator::new(random, features, "", Role::Main).finish(header)
}

/// The same without a main function. Its first body takes the dice, and runs the rest.
pub fn library(random: &mut Rng, features: Features, prefix: &str) -> Listing {
    let header = format!(".function: {prefix}start/1\n{ALLOCATE}\nmove %15 local %0 parameters");
    Generator::new(random, features, prefix, Role::Process).finish(header)
}

impl<'a> Generator<'a> {
    fn new(random: &'a mut Rng, features: Features, prefix: &'a str, role: Role) -> Self {
        let context = Context { owns_mailbox: true, has_globals: false };
        Self {
            features: features.some(random),
            schema: Schema::new(random),
            allowance: random.u32(1..9),
            random,
            prefix,
            bodies: Vec::new(),
            functions: Vec::new(),
            names: 0,
            steps: Vec::new(),
            scope: Scope::new(role, context, MAX_CALL_NESTING),
            state: State::default(),
        }
    }

    fn finish(mut self, header: String) -> Listing {
        self.set_up_globals();
        for _ in 0..3 {
            self.define();
        }
        for _ in 0..3 {
            self.statements();
        }
        emit_whole!(self, "izero %0 local\nreturn");
        self.bodies.insert(0, Body { header, steps: self.steps });
        Listing { bodies: self.bodies }
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    fn fresh(&mut self) -> u32 {
        self.names += 1;
        self.names
    }

    fn fresh_name(&mut self, stem: &str) -> String {
        let number = self.fresh();
        format!("{}{stem}{number}", self.prefix)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        self.random.choice(choices).copied()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    /// Writes code that must be left only at its end.
    fn sealed<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let exits = (self.scope.breaks.take(), self.scope.result.take());
        let written = write(self);
        (self.scope.breaks, self.scope.result) = exits;
        written
    }

    /// Writes another body, and then goes on with this one.
    fn body(&mut self, header: String, write: impl FnOnce(&mut Self)) {
        let outer = mem::take(&mut self.steps);
        self.sealed(write);
        self.bodies.push(Body { header, steps: mem::replace(&mut self.steps, outer) });
    }

    /// Writes a function of fixed code, and gives its name.
    fn helper(&mut self, stem: &str, arity: usize, write: impl FnOnce(&mut Self, &str)) -> String {
        let name = format!("{}/{arity}", self.fresh_name(stem));
        self.body(format!(".function: {name}\n{ALLOCATE}"), |it| {
            write(it, &name);
            emit!(it, "return");
        });
        name
    }
}
