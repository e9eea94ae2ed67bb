//! How the table describes one operand.

use std::fmt;

use super::Kinds;

/// What may be written in an operand's place, and so how it is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A register.
    Register,
    /// A register or `void`.
    RegisterOrVoid,
    /// `%n`: a number of registers.
    Count,
    /// `%n SET`: the operand of `allocate_registers`, whose set is encoded but unused.
    Allocation,
    /// `%n`: a register of a closure.
    Slot {
        /// Whether modules give it the access byte of `@`, which the kernel ignores.
        marked_indirect: bool,
    },
    /// A 32-bit integer literal.
    Integer,
    /// A floating-point literal.
    Float,
    /// `Nms`, `Ns` or `infinity`.
    Timeout,
    /// A quoted string.
    String,
    /// A quoted string or a register.
    TextOrRegister,
    /// A quoted atom.
    Atom,
    /// A quoted exception tag.
    Tag,
    /// A bits literal or a register.
    BitsOrRegister,
    /// `true`, `false` or a register.
    BooleanOrRegister,
    /// The name of a function that must exist, or a register.
    FunctionOrRegister,
    /// The name of a function that must exist.
    Function,
    /// A 2017 method name, or a register.
    MethodOrRegister,
    /// The name of a block.
    Block,
    /// The name of a module.
    Module,
    /// The name of a 2017 class or method.
    Name,
    /// A jump target.
    Target,
}

impl Form {
    /// Whether a register may stand here.
    pub const fn takes_register(self) -> bool {
        matches!(
            self,
            Self::Register
                | Self::RegisterOrVoid
                | Self::TextOrRegister
                | Self::BitsOrRegister
                | Self::BooleanOrRegister
                | Self::FunctionOrRegister
                | Self::MethodOrRegister
        )
    }

    /// The form in words: `a register or void`.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Register => "a register",
            Self::RegisterOrVoid => "a register or `void`",
            Self::Count | Self::Allocation => "a count such as `%2`",
            Self::Slot { .. } => "a slot number such as `%1`",
            Self::Integer => "a decimal integer",
            Self::Float => "a number",
            Self::Timeout => "a timeout such as `10ms`, `2s` or `infinity`",
            Self::String => "a quoted string",
            Self::TextOrRegister => "a quoted text or a register",
            Self::Atom => "an atom in single quotes",
            Self::Tag => "a quoted exception tag",
            Self::BitsOrRegister => "a `0b`, `0o` or `0x` literal, or a register",
            Self::BooleanOrRegister => "`true`, `false` or a register",
            Self::FunctionOrRegister => "a function name such as `f/1`, or a register",
            Self::Function => "a function name such as `f/1`",
            Self::MethodOrRegister => "a method name such as `f/1`, or a register",
            Self::Block => "a block name",
            Self::Module => "a module name such as `a::b`",
            Self::Name => "a name",
            Self::Target => "a mark, an offset such as `+2`, or an instruction index",
        }
    }
}

/// What the instruction does to a register operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Nothing: the operand is a literal or a name.
    Immediate,
    /// Stores the result there.
    Write,
    /// Reads the value.
    Read,
    /// Changes the value in place.
    Mutate,
    /// Takes the value out, leaving the register empty.
    Consume,
    /// Consumes the value, or copies it when it is reached through `*`.
    Store,
    /// Looks at the register itself, which may be empty.
    Probe,
}

/// The access modes that the kernel honours in an operand, besides `%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modes {
    /// `@n`
    pub indirect: bool,
    /// `*n`
    pub pointer: bool,
}

/// The set of a register that is written without one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefaultSet {
    /// `local`.
    Local,
    /// That of the first operand.
    OfFirst,
}

/// What stands for an operand that is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omitted {
    /// It must be written.
    Required,
    /// `void`.
    Void,
    /// Zero, or the empty string.
    Zero,
    /// `infinity`.
    Infinity,
    /// The next instruction.
    Next,
    /// The first operand, read before it is written.
    First,
    /// The local register with the number of the slot before it.
    SameAsSlot,
}

/// One operand of an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    /// What the documentation and messages call it.
    pub name: &'static str,
    /// What may be written.
    pub form: Form,
    /// What happens to a register written here.
    pub role: Role,
    /// The types that such a register may hold.
    pub accepts: Kinds,
    /// The access modes that it may use.
    pub modes: Modes,
    /// Its set when none is written.
    pub default_set: DefaultSet,
    /// Its value when it is left out.
    pub omitted: Omitted,
}

impl Param {
    pub(super) const fn new(name: &'static str, role: Role, accepts: Kinds) -> Self {
        let pointer = matches!(role, Role::Read | Role::Mutate | Role::Store);
        Self {
            name,
            form: Form::Register,
            role,
            accepts,
            modes: Modes { indirect: true, pointer },
            default_set: DefaultSet::Local,
            omitted: Omitted::Required,
        }
    }

    pub(super) const fn form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    pub(super) const fn or_void(self) -> Self {
        self.form(Form::RegisterOrVoid)
    }

    pub(super) const fn omitted(self, omitted: Omitted) -> Self {
        Self { omitted, ..self }
    }

    pub(super) const fn set_of_first(self) -> Self {
        Self { default_set: DefaultSet::OfFirst, ..self }
    }

    pub(super) const fn no_pointer(self) -> Self {
        Self { modes: Modes { pointer: false, ..self.modes }, ..self }
    }

    pub(super) const fn no_indirect(self) -> Self {
        Self { modes: Modes { indirect: false, ..self.modes }, ..self }
    }
}

/// `<name>`, or `[<name>]` if the operand may be left out.
impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.omitted {
            Omitted::Required => write!(f, "<{}>", self.name),
            _ => write!(f, "[<{}>]", self.name),
        }
    }
}
