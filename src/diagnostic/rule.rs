//! The registry of rules.

use std::fmt;

use super::Severity;

/// How much a rule's findings matter, unless the user says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// No module can be made, so the rule cannot be allowed.
    Fatal,
    /// The program fails when it runs.
    Fault,
    /// The program is legal but suspect.
    Lint,
}

macro_rules! rules {
    ($($class:ident { $(#[doc = $summary:literal] $rule:ident $name:literal,)* })*) => {
        /// A kind of finding. Its name is stable.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule {
            $($(#[doc = $summary] $rule,)*)*
        }

        impl Rule {
            /// Every rule, gravest class first.
            pub const ALL: &[Self] = &[$($(Self::$rule,)*)*];

            /// The name that users write.
            pub const fn name(self) -> &'static str {
                match self {
                    $($(Self::$rule => $name,)*)*
                }
            }

            /// What the rule finds, in one sentence of Markdown.
            pub const fn summary(self) -> &'static str {
                match self {
                    $($(Self::$rule => $summary.trim_ascii(),)*)*
                }
            }

            /// How much its findings matter by default.
            pub const fn class(self) -> Class {
                match self {
                    $($(Self::$rule => Class::$class,)*)*
                }
            }
        }
    };
}

rules! {
    Fatal {
        /// The file is not UTF-8 text.
        InvalidEncoding "invalid-encoding",
        /// A line cannot be parsed, or stands where it may not.
        InvalidSyntax "invalid-syntax",
        /// A mnemonic or directive does not exist.
        UnknownInstruction "unknown-instruction",
        /// An operand is missing or of the wrong form.
        InvalidOperand "invalid-operand",
        /// A literal is malformed, or the module format cannot hold it.
        InvalidLiteral "invalid-literal",
        /// A function, block, module or register cannot have this name.
        InvalidName "invalid-name",
        /// A name is defined twice.
        DuplicateDefinition "duplicate-definition",
        /// A register name or mark is not defined.
        UndefinedName "undefined-name",
        /// A function or block is neither defined, declared nor linked.
        UndefinedFunction "undefined-function",
        /// A jump leads out of its body, or to itself.
        InvalidJump "invalid-jump",
        /// Execution can run off the end of a body.
        MissingReturn "missing-return",
        /// An executable has no main function.
        MissingMain "missing-main",
        /// Today's kernel cannot run this instruction.
        UnsupportedInstruction "unsupported-instruction",
        /// A module to link, import or check is missing or damaged.
        InvalidImport "invalid-import",
        /// The input is past one of the stated limits.
        LimitExceeded "limit-exceeded",
    }
    Fault {
        /// An instruction needs the value of a register that is empty.
        EmptyRegister "empty-register",
        /// A register lies outside its set.
        RegisterOutOfRange "register-out-of-range",
        /// An operand uses `*` or `@` where the kernel does not honour it.
        InvalidAccess "invalid-access",
        /// An operand has a type that the instruction does not accept.
        TypeMismatch "type-mismatch",
        /// A pointer is used as its target, or another value as a pointer.
        PointerMismatch "pointer-mismatch",
        /// A pointer is followed after its target is gone.
        ExpiredPointer "expired-pointer",
        /// A frame is missing or left pending, or a slot is filled twice or never.
        InvalidFrame "invalid-frame",
        /// A frame's size is not the number of parameters that the function takes.
        ArityMismatch "arity-mismatch",
        /// A result is asked of a function that gives none.
        MissingResult "missing-result",
        /// `try`, `catch`, `enter`, `leave` or `draw` is used out of order.
        InvalidHandler "invalid-handler",
        /// A divisor is zero.
        ZeroDivisor "zero-divisor",
        /// An index is past a length or width.
        IndexOutOfRange "index-out-of-range",
        /// A struct has no such field, or an exception no value.
        MissingField "missing-field",
        /// A constant cannot be converted.
        InvalidConversion "invalid-conversion",
        /// A process is joined twice or by itself, or given a second watchdog.
        InvalidProcessUse "invalid-process-use",
        /// A process waits for a message that nothing sends.
        EndlessWait "endless-wait",
        /// A `viua: spec` or `viua: type` comment is malformed, or names a type that does not exist.
        InvalidDeclaration "invalid-declaration",
    }
    Lint {
        /// A value is made and never read.
        UnusedValue "unused-value",
        /// A register is allocated and never used.
        UnusedRegister "unused-register",
        /// Nothing in an executable reaches a function or block.
        UnusedFunction "unused-function",
        /// No path reaches an instruction.
        UnreachableCode "unreachable-code",
        /// An `if` cannot choose: its arms lead to one instruction, or its condition is a text.
        UselessBranch "useless-branch",
        /// An `isnull` always gives the same answer.
        UselessCheck "useless-check",
        /// A `swap` has an empty operand.
        EmptySwap "empty-swap",
        /// A function returns with a `try` that no `enter` has used.
        UnusedTry "unused-try",
        /// Two bit strings of different widths are combined.
        WidthMismatch "width-mismatch",
        /// Nothing up to the start of the process catches a thrown exception.
        UncaughtThrow "uncaught-throw",
        /// A function ends the whole process with `halt` instead of returning.
        FinalHalt "final-halt",
        /// A literal or operand means something other than it seems to.
        MisleadingLiteral "misleading-literal",
        /// An attribute has no meaning in this place.
        UnknownAttribute "unknown-attribute",
        /// A register name, signature or import repeats what is already known.
        RedundantDeclaration "redundant-declaration",
        /// Nothing that is linked or imported provides a declared function or block.
        UnprovidedSignature "unprovided-signature",
        /// A line means different things in the two spellings, and the file does not say which it uses.
        AmbiguousDialect "ambiguous-dialect",
        /// The code is correct, but the kernel of Viua v0.13.0 goes wrong on it.
        KernelBug "kernel-bug",
        /// The analyser reached its limit of work and left part of a function unchecked.
        AnalysisIncomplete "analysis-incomplete",
        /// A `viua:` comment is malformed, or names a rule that does not exist.
        InvalidSuppression "invalid-suppression",
        /// A `viua:` comment silences nothing.
        UnusedSuppression "unused-suppression",
    }
}

impl Rule {
    /// The rule with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.name() == name)
    }

    /// The name of every rule.
    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        Self::ALL.iter().map(|rule| rule.name())
    }

    /// The severity that its findings start with.
    pub const fn severity(self) -> Severity {
        match self.class() {
            Class::Fatal | Class::Fault => Severity::Error,
            Class::Lint => Severity::Warning,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
