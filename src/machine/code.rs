//! The instructions of a whole program in one array, in a form that is quick to run.

use super::fault::{self, Result};
use super::instructions::Handler;
use super::outcome::Location;
use super::shortcuts::Shortcut;
use crate::ir::escape::{self, Escapes};
use crate::ir::{self, Access, BodyId, Module, Register, Set};
use crate::isa::{MAX_OPERANDS, Op};
use crate::symbol::Symbol;

/// The position of an instruction in the [`Code`].
pub(super) type Address = u32;

/// An operand of the IR, except that a jump target is an [`Address`] and an atom is decoded.
#[derive(Clone, Copy, Debug)]
pub(super) struct Operand {
    /// The `n` of `%n local`. Any other operand has an index that no register set reaches, so one
    /// comparison tells both that an operand is a local register and that the register exists.
    pub local: u16,
    /// The same for `*n local`.
    pub pointer: u16,
    pub form: ir::Operand,
}

impl From<ir::Operand> for Operand {
    fn from(form: ir::Operand) -> Self {
        let index = |access| {
            let is_local = |it: &Register| it.access == access && it.set == Set::Local;
            form.register().filter(is_local).map_or(u16::MAX, |it| it.index)
        };
        Self { local: index(Access::Direct), pointer: index(Access::Pointer), form }
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        ir::Operand::from(register).into()
    }
}

/// Defines a method for each form, which fails if the operand has another.
macro_rules! forms {
    ($($name:ident: $type:ty = $pattern:pat => $value:expr;)*) => {$(
        #[inline(always)]
        pub fn $name(&self) -> Result<$type> {
            match self.form {
                $pattern => Ok($value),
                _ => Err(fault::malformed()),
            }
        }
    )*};
}

impl Operand {
    forms! {
        register: Register = ir::Operand::Register(register) => register;
        count: u16 = ir::Operand::Count(count) => count;
        integer: i64 = ir::Operand::Integer(value) => value.into();
        float: f64 = ir::Operand::Float(value) => value.get();
        timeout: Option<u32> = ir::Operand::Timeout(timeout) => timeout;
        literal: Symbol = ir::Operand::Literal(symbol) => symbol;
        name: Symbol = ir::Operand::Name(symbol) => symbol;
        target: Address = ir::Operand::Target(address) => address;
    }

    #[inline(always)]
    pub fn is_void(&self) -> bool {
        matches!(self.form, ir::Operand::Void)
    }
}

/// An instruction's operands, padded with `void`.
pub(super) type Operands = [Operand; MAX_OPERANDS];

#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction {
    /// `None` marks the end of a body, which only a damaged module reaches.
    pub op: Option<Op>,
    pub operands: Operands,
    pub handler: Handler,
}

#[derive(Debug, Default)]
pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    /// One for each instruction.
    pub shortcuts: Vec<Shortcut>,
    /// Where each body starts.
    starts: Vec<Address>,
}

impl Code {
    /// Adds the decoded names of the atoms to the module's symbols.
    pub fn new(module: &mut Module) -> Self {
        let end = Instruction {
            op: None,
            operands: [ir::Operand::Void.into(); MAX_OPERANDS],
            handler: Handler::END,
        };
        let mut code = Self::default();
        code.instructions.reserve(module.bodies().iter().map(|body| body.code.len() + 1).sum());
        for body in module.bodies() {
            let start = code.instructions.len() as Address;
            code.starts.push(start);
            for instruction in body.code.iter() {
                let mut operands = end.operands;
                for (operand, &form) in operands.iter_mut().zip(instruction.operands) {
                    *operand = match form.target().map(|index| index.min(body.code.len())) {
                        Some(index) => ir::Operand::Target(start + index as Address).into(),
                        None => form.into(),
                    };
                }
                let (op, handler) = (Some(instruction.op), Handler::of(instruction.op));
                code.instructions.push(Instruction { op, operands, handler });
            }
            code.instructions.push(end);
        }
        for instruction in &mut code.instructions {
            if let (Some(Op::Atom), ir::Operand::Literal(name)) =
                (instruction.op, &mut instruction.operands[1].form)
                && module.symbols[*name].contains('\\')
            {
                let decoded = escape::decode(&module.symbols[*name], Escapes::Simple).to_vec();
                *name = module.symbols.intern(&String::from_utf8_lossy(&decoded));
            }
        }
        let addresses = 0..code.instructions.len();
        code.shortcuts =
            addresses.map(|address| Shortcut::at(address, &code.instructions)).collect();
        code
    }

    pub fn start(&self, body: BodyId) -> Address {
        self.starts[body.index()]
    }

    pub fn location(&self, address: Address) -> Location {
        let body = self.starts.partition_point(|&start| start <= address) - 1;
        Location { body: BodyId(body as u32), index: address - self.starts[body] }
    }
}
