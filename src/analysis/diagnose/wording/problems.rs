//! What to say of each kind of problem.

use super::Draft;
use crate::analysis::diagnose::advice;
use crate::analysis::diagnose::blame::{cfg_of, meant_key};
use crate::analysis::diagnose::origin::{self, Origin};
use crate::analysis::diagnose::reach::Reaches;
use crate::analysis::fault::{Problem, Subject};
use crate::analysis::program::Site;
use crate::analysis::spelling::with_new_count;
use crate::diagnostic::Finding;
use crate::ir::{Access, Instruction, Register, Set};
use crate::isa::{Kinds, Op};
use crate::semantics::Error;
use crate::symbol::Symbol;
use crate::types::Type;

impl<'t> Draft<'_, '_, 't> {
    pub(super) fn problem(&self) -> Finding {
        let (Self { name, instruction: Instruction { op, .. }, .. }, is) = (self, self.is());
        match self.blamed.fault.problem {
            Problem::Empty { packed } => self.empty(packed),
            Problem::Mismatch { found, expected, subject } => self.mismatch(found, expected, subject),
            Problem::HoldsUncopyable(ty) => self
                .say(format!("{name} is {}, which holds a value that cannot be copied", self.show(ty)))
                .help("move it instead"),
            Problem::Expired { by, is_foreign } => self.expired(by, is_foreign),
            Problem::OutOfRange { set, index, count } => self.out_of_range(set, index, count),
            Problem::SlotOutOfRange { slot, count } => self
                .say(format!("the closure has {count} registers, so it has no slot {slot}"))
                .help("a closure has as many registers as its maker, and at least 16"),
            Problem::Access(access) => self.say(format!("`{op}` cannot use `{}` in this operand", access.sigil())).help(match access {
                Access::Pointer => "use `%`; `copy` reads through a pointer, but nothing moves or stores through one",
                _ => "copy the value to a fixed register first",
            }),
            Problem::PacksItself => self
                .say(format!("{name} lies among the registers that are packed into it"))
                .help("use the first of them, or one outside the range"),
            Problem::PacksOtherSet => self.say("`vector` packs only local registers").help("move the values to local registers first"),

            Problem::NoFrame => self
                .say(format!("there {is} no pending frame here"))
                .help("open one with `frame %N`; each call uses its frame up"),
            Problem::PendingFrame => self
                .at(self.say(format!("a frame {is} pending at this `{op}`")), self.last(Op::Frame), "opened here")
                .help("use it up with a call, or open it only where one follows"),
            Problem::SlotFilledTwice => self
                .history(self.say(format!("{name} {is} filled already")), "with the value made here")
                .help("give each argument its own slot"),
            Problem::SlotUnfilled(slot) => self
                .at(self.say(format!("slot {slot} of the frame {is} empty at this `{op}`")), self.last(Op::Frame), "the frame is opened here")
                .help(format!("fill it with `copy %{slot} arguments` or `move %{slot} arguments`")),
            Problem::Arity { function, given, expected } => {
                let message = format!("`{}` needs a frame of {expected}, but this one has {given}", self.symbol(function));
                self.at(self.say(message), self.last(Op::Frame), "the frame is opened here")
                    .help(format!("write `frame %{expected}`, or call another function"))
            }
            Problem::NoResult { function, returned_at } => {
                let (function, gives) = (function.map_or("the function", |it| self.symbol(it)), if self.is_sure { "gives" } else { "may give" });
                let mut finding = self.say(format!("`{function}` {gives} no result")).label("a result is asked for here");
                if let Some(site) = returned_at {
                    finding = finding.related(self.span(site), "it returns with `%0 local` empty");
                }
                finding.help("store the result in `%0 local`, or call it with a `void` target")
            }
            Problem::MainWithoutResult => self
                .say(format!("`%0 local` {is} empty when main returns"))
                .help("main must give a result: put `izero %0 local` before this"),
            Problem::NativeUse(function) => self
                .say(format!("`{op}` cannot start `{}`, which is a native function", self.symbol(function)))
                .help("only `call` can; wrap it in a function of your own"),
            Problem::Undeclared { function, slot, found, declared } => self.undeclared(function, slot, found, declared),
            Problem::UndeclaredThrow { function, tag } => self
                .say(format!("`{}` throws `{}`, which its declaration does not list", self.symbol(function), tag.text().escape_debug()))
                .help("add the tag after `throws`, or catch the exception"),

            Problem::NoTry => self
                .say(format!("there {is} no pending `try` for this `{op}`"))
                .help("put `try` before it; each `enter` uses its `try` up"),
            Problem::PendingTry => self
                .at(self.say(format!("another `try` {is} pending")), self.last(Op::Try), "opened here")
                .help("use it up with `enter` first"),
            Problem::NothingCaught => self
                .at(self.say(format!("there {is} no caught exception to draw")), self.last(Op::Draw), "drawn here")
                .help("`draw` belongs in a handler, once"),
            Problem::LeaveOutsideBlock => self.say("`leave` stands in a function, with no block to leave").help("use `return`"),

            Problem::ZeroDivisor { is_fraction } => {
                let (verb, help) = match is_fraction {
                    true => ("counts as", "the kernel refuses any divisor strictly between -1 and 1"),
                    false => (is, "test it before dividing, or catch the exception"),
                };
                self.history(self.say(format!("`{op}` divides by {name}, which {verb} zero")).label("the divisor"), "made here").help(help)
            }
            Problem::Value(error) => self.refused_value(error),
            Problem::PastTheEnd => self
                .say(format!("the index of this `{op}` {is} past the end of the vector"))
                .help("test it against the length first; indexes count from 0"),
            Problem::MissingField { key: None, .. } => self.say("the struct has no fields"),
            Problem::MissingField { key: Some(key), of } => {
                let lacks = if self.is_sure { "lacks" } else { "may lack" };
                let message = format!("`{op}` needs the field `{}`, which the struct {lacks}", key.text().escape_debug());
                let finding = self.say(message).label(format!("the struct {is} {}", self.show(of)));
                self.with_key_origin(finding.help("insert the field first, on every path")).suggest(meant_key(&self.blamed.fault.problem))
            }
            Problem::NoPayload => self
                .say(format!("{name} {is} an exception with no value"))
                .help("`exception_value` moves the value out, so it works once"),

            Problem::CannotBeJoined => self
                .at(self.say(format!("{name} {is} a process that is detached or already joined")), self.last(Op::Join), "joined here")
                .help("keep the result of the first `join`"),
            Problem::JoinsItself => self.say(format!("{name} is the running process, which cannot join itself")),
            Problem::SecondWatchdog => self
                .say(format!("a watchdog {is} set for this process already"))
                .help("a process has one watchdog for its whole life"),
            Problem::NothingSent { .. } => self
                .say("no message is ever left for this process to receive here")
                .label("this waits in vain")
                .help("send one, or wait with a timeout under `catch \"Exception\"`"),

            Problem::Widths(left, right) => self
                .say(format!("`{op}` combines {left} bits with {right}"))
                .note(format!("the result has the left operand's {left}")),
            Problem::TextCondition => self
                .say(format!("{name} is a text, which `if` always takes as false"))
                .help("to see if it is empty, branch on its `textlength`"),
        }
    }

    /// Adds the instruction that stored a key, since that is where a misspelling is.
    fn with_key_origin(&self, finding: Finding) -> Finding {
        let Some(key) =
            self.instruction.operands[2].register().filter(|_| self.blamed.callee.is_none())
        else {
            return finding;
        };
        match origin::of(self.solver(), self.cfg, self.blamed.path.trace, self.blamed.node, key) {
            Origin::Made(node)
                if !self
                    .instruction
                    .span
                    .contains(self.cfg.instruction(self.solver().program, node).span) =>
            {
                self.at(finding, Some(node), "the key is made here")
            }
            _ => finding,
        }
    }

    fn empty(&self, packed: Option<u16>) -> Finding {
        let name = packed
            .map_or_else(|| self.name.clone(), |index| format!("`{}`", Register::local(index)));
        let message =
            format!("`{}` needs a value, but {name} {} empty", self.instruction.op, self.is());
        let help = match self.origin {
            Origin::Emptied(node)
                if self.cfg.instruction(self.solver().program, node).op
                    == Op::AllocateRegisters =>
            {
                "a closure must not allocate registers"
            }
            Origin::Emptied(_) => {
                "keep the value by using a copy there, or store another before this"
            }
            _ if self.is_sure => "store a value in it before this",
            _ => "store a value in it on every path, or test it with `isnull`",
        };
        self.history(
            self.say(message).label(format!("this {} empty", self.is())),
            "this can leave it empty",
        )
        .help(help)
    }

    fn mismatch(&self, found: Type<'t>, expected: Kinds, subject: Subject) -> Finding {
        let (Self { name, instruction: Instruction { op, .. }, .. }, is) = (self, self.is());
        let (wanted, shown, holder) =
            (self.show(Type::Any(expected)), self.show(found), name.replacen(['*', '@'], "%", 1));
        let finding = match subject {
            Subject::Pointer => self
                .say(format!("`*` needs a pointer, but {holder} {is} {shown}"))
                .help(format!("write {holder} to use the value itself")),
            Subject::Index => {
                self.say(format!("`@` needs an integer index, but {holder} {is} {shown}"))
            }
            Subject::Value if expected == Kinds::COPYABLE => self
                .say(format!("{name} {is} {shown}, which cannot be copied"))
                .help("move it instead"),
            Subject::Value => {
                let sibling = advice::sibling(
                    self.instruction,
                    self.blamed.fault.operand.unwrap_or(0).into(),
                    found.kinds(),
                );
                self.say(format!("`{op}` needs {wanted}, but {name} {is} {shown}"))
                    .help(advice::conversion(found.kinds(), expected, name))
                    .suggest(sibling.map(Op::mnemonic))
            }
        };
        self.history(finding.label(format!("this {is} {shown}")), "made here")
    }

    fn expired(&self, by: Site, is_foreign: bool) -> Finding {
        let (op, name, is) = (self.instruction.op, &self.name, self.is());
        let what = if is_foreign { "a pointer of another process" } else { "an expired pointer" };
        let finding =
            self.say(format!("`{op}` follows {name}, which {is} {what}")).label("followed here");
        if by.0 as usize >= self.solver().program.site_count() {
            return finding;
        }
        let expired_by = self.solver().program.instruction(by).op;
        let (cause, help) = match expired_by {
            _ if is_foreign => {
                ("it crosses to the process here", "pass a copy of its target instead")
            }
            Op::Send | Op::Process => {
                ("its target leaves the process here", "send a copy of the target instead")
            }
            Op::Return | Op::Tailcall | Op::Throw => (
                "its target dies with the frame here",
                "give the value itself, not a pointer to it",
            ),
            Op::Delete => {
                ("its target is deleted here", "keep its target alive, or test it with `ptrlive`")
            }
            _ => (
                "its target is overwritten or dropped here",
                "make the pointer again, keep its target alive, or test it with `ptrlive`",
            ),
        };
        finding.related(self.span(by), cause).help(help)
    }

    fn out_of_range(&self, set: Set, index: i64, count: u32) -> Finding {
        if set != Set::Local || index < 0 {
            return self
                .say(format!("there is no {} register {index}: the set has {count}", set.name()))
                .help("registers count from 0");
        }
        let finding = self.say(match self.instruction.packed() {
            Some(_) if self.blamed.fault.operand == Some(1) => {
                format!("`vector` needs register {index} after those that it packs, but {count} are allocated")
            }
            _ => format!("local register {index} lies past the {count} that are allocated"),
        });
        let (program, named) =
            (self.solver().program, &cfg_of(self.solver(), self.blamed.owner).layout.is_named);
        let needed = named.len().max(index as usize + 1);
        let first = program.module[program.body_of(self.blamed.fails_at)].code.at(0);
        match first.allocated() {
            Some(allocated) if u32::from(allocated) == count => {
                let finding = finding
                    .related(first.span, "allocated here")
                    .help(format!("the function needs {needed} registers: allocate `%{needed}`"));
                // A gap suggests a mistyped register, and a handler may be counting on the exception.
                let leaves_gap = named.iter().skip(count as usize).any(|is_named| !is_named);
                if leaves_gap || self.is_caught() {
                    finding
                } else {
                    with_new_count(finding, first, self.wording.sources, needed)
                }
            }
            _ if count == 0 => finding
                .help("a closure's body has registers only when it is called through a closure"),
            _ => finding
                .help(format!("the function whose registers these are must allocate {needed}")),
        }
    }

    fn is_caught(&self) -> bool {
        let tag = self.blamed.fault.problem.tag();
        let is_caught_above = |reaches: &Reaches| {
            reaches.chain(self.blamed.activation).any(|way| way.crossing.catches.has(tag))
        };
        self.blamed.is_handled || self.wording.reaches.is_some_and(is_caught_above)
    }

    fn undeclared(
        &self,
        function: Symbol,
        slot: Option<u16>,
        found: Type<'t>,
        declared: Type<'t>,
    ) -> Finding {
        let module = self.solver().program.module;
        let spec =
            module.annotations.iter().rfind(|it| it.function == Some(function)).map(|it| it.span);
        let (function, wanted, shown, is) =
            (self.symbol(function), self.show(declared), self.show(found), self.is());
        let mut finding = match slot {
            Some(slot) => self.say(format!("`{function}` is declared to take {wanted} as argument {slot}, but it {is} {shown}")).label(format!("called with {shown}")),
            None => self.say(format!("`{function}` is declared to give {wanted}, but its result {is} {shown}")).label(format!("this gives {shown}")),
        };
        if let Some(span) =
            spec.filter(|&span| !self.wording.sources.file(span).name().starts_with('<'))
        {
            finding = finding.related(span, "declared here");
        }
        self.history(finding, "made here")
            .help("change the value, or the declaration if that is wrong")
    }

    fn refused_value(&self, error: Error) -> Finding {
        let (op, name) = (self.instruction.op, &self.name);
        let out_of_range = |index: &dyn std::fmt::Display, unit, size: u64| {
            let finding =
                self.say(format!("{index} is out of range for `{op}`: the {unit} is {size}"));
            finding.label(format!("this is {index}")).help("indexes count from 0")
        };
        match error {
            Error::EmptyVector { .. } => self
                .say(format!("`{op}` finds the vector empty"))
                .help("put something in it first, or test its length"),
            Error::NoCharacter { length: 0, .. } => {
                self.say(format!("`{op}` finds the text empty")).help("test its length first")
            }
            Error::NoElement { index, length } => out_of_range(&index, "length", length as u64),
            Error::NoCharacter { position, length } if position as i64 >= 0 => {
                out_of_range(&position, "length", length as u64)
            }
            Error::NoCharacter { position, length } => {
                out_of_range(&(position as i64 - length as i64), "length", length as u64)
            }
            Error::NoBit { index, width } | Error::LongRotation { distance: index, width } => {
                out_of_range(&index, "width", width)
            }
            Error::Negative => self.history(
                self.say(format!("`{op}` needs a number that is not negative, but {name} is")),
                "made here",
            ),
            Error::ZeroDivision => self.say(format!("`{op}` divides by {name}, which is zero")),
            Error::NotANumber(_) | Error::NumberOutOfRange(_) => {
                let what = if op == Op::Stoi {
                    "an integer that fits 32 bits"
                } else {
                    "a number that fits a float"
                };
                self.history(
                    self.say(format!("`{op}` needs {name} to start with {what}")),
                    "made here",
                )
            }
        }
    }
}
