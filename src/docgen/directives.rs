//! What the reference says of the words that steer the assembler: the directives, and `iota`.

use serde::Serialize;

use super::{Example, examples};

/// The syntax and the description of each. Their examples give the order of the reference.
const DIRECTIVES: &[(&str, &str)] = &[
    (
        ".function: NAME/ARITY",
        "Starts a function, which runs to the matching `.end`. The arity is the number of \
         parameters and is part of the name. Each call has its own local registers, and returns \
         what it leaves in register 0.",
    ),
    (
        ".closure: NAME/ARITY",
        "Starts the body of a closure, which runs to the matching `.end`. Its local registers are \
         those of the value that the `closure` instruction makes, so it has no \
         `allocate_registers`.",
    ),
    (
        ".block: NAME",
        "Starts a block, which runs to the matching `.end`. A block is what `enter` runs, or a \
         handler for `catch`. It uses the registers of the function that enters it, and finishes \
         with `leave`.",
    ),
    (
        ".end",
        "Ends a function, closure or block. It is not an instruction, so the body still needs a \
         `return` or a `leave` before it.",
    ),
    (
        ".name: INDEX NAME",
        "Gives a name to a register index, in every register set, from here to the end of the \
         function. The index may be `iota`.",
    ),
    (
        ".mark: NAME",
        "Labels the next instruction, as a target for `jump` and `if`. A mark is visible \
         throughout its own function or block, and nowhere else.",
    ),
    (
        "iota",
        "Stands for a number that grows by one with each use, which saves numbering registers by \
         hand. It starts at 1 in each function or block, and at 0 inside each `[ ]` list, where \
         it numbers the arguments of a call.",
    ),
    (".iota: NUMBER", "Sets the next value of `iota`."),
    (
        ".import: [[static|dynamic]] MODULE",
        "Makes the functions of another module available. A `static` import copies the module's \
         code into this one. A `dynamic` import has the kernel load it before the program starts, \
         and is the only way to import a native module.",
    ),
    (
        ".signature: NAME/ARITY",
        "Declares a function that another module defines, so that this one may call it. You need \
         it only if the assembler is not given that module, as when the `import` instruction \
         loads it at run time.",
    ),
    (
        ".bsignature: NAME",
        "Declares a block that another module defines, as `.signature:` does for a function.",
    ),
    (
        ".info: KEY \"VALUE\"",
        "Stores a key and a value in the module's metadata, which `asm --meta` prints. It does \
         not affect the program.",
    ),
    (
        ".unused: REGISTER",
        "Has no effect. It is accepted because the assembler of Viua v0.13.0 accepts it. To say \
         that a value may go unread, write `[[maybe_unused]]` on the instruction that makes it.",
    ),
];

/// What the reference says of one directive, or of `iota`.
#[derive(Debug, Serialize)]
pub struct Directive {
    /// As it is written: `.mark:`.
    pub name: &'static str,
    /// The form to write.
    pub syntax: &'static str,
    /// What it does, in Markdown.
    pub description: &'static str,
    /// A program that uses it.
    pub example: Example,
}

impl Directive {
    pub(super) fn all() -> Vec<Self> {
        let directives = examples::parse(examples::DIRECTIVES).filter_map(|(name, example)| {
            let is_its = |(syntax, _): &&(&str, _)| syntax.split(' ').next() == Some(name);
            let &(syntax, description) = DIRECTIVES.iter().find(is_its)?;
            Some(Self { name, syntax, description, example })
        });
        directives.collect()
    }

    /// A name for links: `.mark`. The dot sets `.function` apart from the instruction `function`.
    pub(super) fn id(&self) -> &'static str {
        self.name.trim_end_matches(':')
    }
}
