//! Puts faults into words.

use super::fault::{Fault, Mismatch, Problem, Step, StepKind, Subject};
use super::program::Program;
use super::usage::with_new_count;
use super::value::Provenance;
use crate::diagnostic::{Finding, Label, closest};
use crate::ir::{Access, Instruction, Operand, Origin, Register, Set};
use crate::isa::{Op, Tag, Yields};
use crate::source::Span;
use crate::symbol::Symbol;
use crate::types::{Detail, Key, Kinds, Site, Type};

pub(super) struct Wording<'a> {
    pub program: &'a Program<'a>,
    pub text: &'a crate::source::Sources,
}

/// A finding being written about one instruction.
struct Draft<'a> {
    wording: &'a Wording<'a>,
    fault: &'a Fault,
    instruction: Instruction<'a>,
    /// The operand, quoted.
    name: String,
    /// "is" or "may be".
    is: &'static str,
    /// Whether the fault's history is that of the path on which it happens.
    has_history: bool,
}

impl Wording<'_> {
    /// Where to report a fault: at its instruction, or at the call into the compiled code that has
    /// it.
    pub fn blamed_site(program: &Program<'_>, fault: &Fault) -> Site {
        let is_source =
            |site: &Site| program.module[program.body_of(*site)].origin != Origin::Compiled;
        let leads_here = fault
            .steps
            .iter()
            .filter(|step| matches!(step.kind, StepKind::Call | StepKind::Enter))
            .map(|step| step.site);
        leads_here.chain([fault.site]).rfind(is_source).unwrap_or(fault.site)
    }

    pub fn finding(&self, fault: &Fault, has_history: bool) -> Finding {
        let instruction = self.program.instruction(fault.site);
        let name =
            fault.operand.map_or_else(String::new, |position| self.name(instruction, position));
        let is = if fault.on_every_path { "is" } else { "may be" };
        let mut finding =
            Draft { wording: self, fault, instruction, name, is, has_history }.write();
        let blamed = Self::blamed_site(self.program, fault);
        if blamed != fault.site {
            let function = self.program.module.name_of(self.program.body_of(fault.site));
            finding.message =
                format!("this fails inside the compiled `{function}`: {}", finding.message);
            (finding.span, finding.label, finding.help) = (self.span(blamed), None, None);
        }
        let steps =
            fault.steps.iter().filter(|step| step.site != blamed || step.kind != StepKind::Call);
        finding.witness =
            steps.map(|&step| self.step(step)).filter(|label| !label.span.is_empty()).collect();
        finding.related.retain(|label| !label.span.is_empty() && label.span != finding.span);
        finding
    }

    fn span(&self, site: Site) -> Span {
        self.program.instruction(site).span
    }

    fn symbol(&self, symbol: Symbol) -> &str {
        &self.program.module.symbols[symbol]
    }

    fn show(&self, ty: &Type) -> String {
        format!("`{}`", ty.display(&self.program.module.symbols).to_string().escape_debug())
            .replace("\\'", "'")
    }

    /// An operand as its author would know it: by its name, if it has one.
    fn name(&self, instruction: Instruction<'_>, position: usize) -> String {
        let Operand::Register(Register { access, set, index }) = instruction.operands[position]
        else {
            return String::new();
        };
        let written =
            self.text.slice(instruction.operand_spans[position]).strip_prefix(['%', '*', '@']);
        let name =
            written.and_then(|rest| rest.split_whitespace().next()).filter(|&name| name != "iota");
        format!(
            "`{}{} {}`",
            access.sigil(),
            name.map_or_else(|| index.to_string(), String::from),
            set.name()
        )
    }

    fn step(&self, Step { site, kind }: Step) -> Label {
        let instruction = self.program.instruction(site);
        let text = match kind {
            StepKind::Call => match instruction.op {
                Op::Process => "this starts the process".into(),
                Op::Watchdog => "this sets the watchdog".into(),
                Op::Capture | Op::Capturecopy | Op::Capturemove | Op::Return => {
                    "the closure is complete here".into()
                }
                Op::Defer => "this call is made when the function ends".into(),
                _ => "this call is made".into(),
            },
            StepKind::Enter => "this block is entered".into(),
            StepKind::Throw => "this throws, and the handler takes over".into(),
            StepKind::Branch { taken, .. } => format!("the condition is {taken}"),
            StepKind::Round(round) => format!("this starts round {round} of the loop"),
        };
        Label { span: instruction.span, text }
    }
}

impl Draft<'_> {
    fn say(&self, message: impl Into<String>) -> Finding {
        let span = self
            .fault
            .operand
            .map_or(self.instruction.span, |position| self.instruction.operand_spans[position]);
        Finding::new(self.fault.problem.rule(), span, message)
    }

    /// Adds the instruction of a provenance, with `made` as the words for one that made a value.
    fn history(&self, finding: Finding, provenance: Provenance, made: &str) -> Finding {
        let (site, text) = match provenance {
            _ if !self.has_history => return finding,
            Provenance::Initial => return finding,
            Provenance::Made(site) => match self.wording.program.instruction(site).op {
                Op::Call => (site, "returned by this call"),
                Op::Receive => (site, "received here"),
                _ => (site, made),
            },
            Provenance::Inferred(site) => (site, "inferred from this"),
            Provenance::Emptied(site) => match self.wording.program.instruction(site).op {
                Op::Delete => (site, "deleted here"),
                Op::AllocateRegisters => (site, "this discards what the registers held"),
                Op::Swap => (site, "swapped with an empty register here"),
                _ => (site, "moved out here"),
            },
        };
        finding.related(self.wording.span(site), text)
    }

    fn at(&self, finding: Finding, site: Option<Site>, text: impl Into<String>) -> Finding {
        match site {
            Some(site) => finding.related(self.wording.span(site), text),
            None => finding,
        }
    }

    fn write(&self) -> Finding {
        let Self { wording, name, is, instruction: Instruction { op, .. }, .. } = self;
        match self.fault.problem {
            Problem::Empty { provenance, packed } => self.empty(provenance, packed),
            Problem::Mismatch(ref mismatch) => self.mismatch(mismatch),
            Problem::Argument { slot, function, ref mismatch, used_at } => {
                let (expected, found) = (wording.show(&mismatch.expected), self.found(mismatch));
                let finding = self.say(format!(
                    "`{}` needs {expected} as argument {slot}, but it {is} {found}",
                    wording.symbol(function)
                ));
                let finding = self.history(
                    finding.label(format!("called with {found}")),
                    mismatch.provenance,
                    "the argument is made here",
                );
                self.at(finding, used_at, format!("the function needs {expected} here"))
                    .help(advice(mismatch, "the argument"))
            }
            Problem::HoldsUncopyable(ref ty) => self
                .say(format!(
                    "{name} is {}, which holds a value that cannot be copied",
                    wording.show(ty)
                ))
                .help("move it instead"),
            Problem::Expired(expiry) if expiry.foreign => {
                let finding = self
                    .say(format!("`{op}` follows {name}, which {is} a pointer of another process"))
                    .label("followed here");
                self.at(finding, Some(expiry.site), "it crosses to the process here")
                    .help("pass a copy of its target instead")
            }
            Problem::Expired(expiry) => {
                let expired_by = wording.program.instruction(expiry.site).op;
                let cause = match expired_by {
                    Op::Delete => "its target is deleted here",
                    Op::Return | Op::Tailcall => "its target dies with the frame here",
                    Op::Send => "sending this expires it",
                    Op::If => "this arm is taken when it has expired",
                    _ => "its target is overwritten or dropped here",
                };
                let finding = self
                    .say(format!("`{op}` follows {name}, which {is} an expired pointer"))
                    .label("followed here");
                self.at(finding, Some(expiry.site), cause).help(match expired_by {
                    Op::Send => "send a copy of the target instead",
                    _ => "make the pointer again, keep its target alive, or test it with `ptrlive`",
                })
            }
            Problem::OutOfRange { set, index, count, needed, leaves_gap } => {
                self.out_of_range(set, index, count, needed, leaves_gap)
            }
            Problem::SlotOutOfRange { slot, count } => self
                .say(format!("the closure has {count} registers, so it has no slot {slot}"))
                .help("a closure has as many registers as its maker, and at least 16"),
            Problem::Access(access) => {
                let help = if access == Access::Pointer {
                    "use `%`; `copy` reads through a pointer, but nothing moves or stores through one"
                } else {
                    "copy the value to a fixed register first"
                };
                self.say(format!("`{op}` cannot use `{}` in this operand", access.sigil()))
                    .help(help)
            }
            Problem::PacksItself => self
                .say(format!("{name} lies among the registers that are packed into it"))
                .help("use the first of them, or one outside the range"),
            Problem::PacksOtherSet => self
                .say("`vector` packs only local registers")
                .help("move the values to local registers first"),
            Problem::NoFrame => self
                .say(format!("there {is} no pending frame here"))
                .help("open one with `frame %N`; each call uses its frame up"),
            Problem::PendingFrame(opened) => self
                .history(
                    self.say(format!("a frame {is} pending at this `{op}`")),
                    opened,
                    "opened here",
                )
                .help("use it up with a call, or open it only where one follows"),
            Problem::SlotFilledTwice(first) => self
                .history(
                    self.say(format!("{name} {is} filled already")),
                    first,
                    "with the value made here",
                )
                .help("give each argument its own slot"),
            Problem::SlotUnfilled { slot, frame } => self
                .history(
                    self.say(format!("slot {slot} of the frame {is} empty at this `{op}`")),
                    frame,
                    "the frame is opened here",
                )
                .help(format!("fill it with `copy %{slot} arguments` or `move %{slot} arguments`")),
            Problem::Arity { function, given, expected, frame } => {
                let finding = self.say(format!(
                    "`{}` needs a frame of {expected}, but this one has {given}",
                    wording.symbol(function)
                ));
                self.history(finding, frame, "the frame is opened here")
                    .help(format!("write `frame %{expected}`, or call another function"))
            }
            Problem::NoResult { function, returned_at } => {
                let gives = if self.fault.on_every_path { "gives" } else { "may give" };
                let finding = self
                    .say(format!(
                        "`{}` {gives} no result",
                        function.map_or("the function", |function| wording.symbol(function))
                    ))
                    .label("a result is asked for here");
                self.at(finding, returned_at, "it returns with `%0 local` empty")
                    .help("store the result in `%0 local`, or call it with a `void` target")
            }
            Problem::MainWithoutResult => self
                .say(format!("`%0 local` {is} empty when main returns"))
                .help("main must give a result: put `izero %0 local` before this"),
            Problem::NoTry => self
                .say(format!("there {is} no pending `try` for this `{op}`"))
                .help("put `try` before it; each `enter` uses its `try` up"),
            Problem::PendingTry(opened) => self
                .history(self.say(format!("another `try` {is} pending")), opened, "opened here")
                .help("use it up with `enter` first"),
            Problem::NothingCaught(drawn) => self
                .history(
                    self.say(format!("there {is} no caught exception to draw")),
                    drawn,
                    "caught here",
                )
                .help("`draw` belongs in a handler, once"),
            Problem::LeaveOutsideBlock => self
                .say("`leave` stands in a function, with no block to leave")
                .help("use `return`"),
            Problem::ZeroDivisor { made, is_fraction } => {
                let (verb, help) = match is_fraction {
                    true => {
                        ("counts as", "the kernel refuses any divisor strictly between -1 and 1")
                    }
                    false => ("is", "test it before dividing, or catch the exception"),
                };
                let finding = self
                    .say(format!("`{op}` divides by {name}, which {verb} zero"))
                    .label("the divisor");
                self.history(finding, made, "made here").help(help)
            }
            Problem::Index { size: Some(0), of, .. } if *op != Op::Vinsert => self
                .say(format!("`{op}` finds the {of} empty"))
                .help("put something in it first, or test its length"),
            Problem::Index { index, size, of } => {
                let unit = if of == Kinds::BITS { "width" } else { "length" };
                self.say(format!(
                    "{index} is out of range for `{op}`: the {unit} is {}",
                    size.unwrap_or_default()
                ))
                .label(format!("this is {index}"))
                .help("indexes count from 0")
            }
            Problem::MissingField { key, ref of } => self.missing_field(key.map(Key::atom), of),
            Problem::NoPayload => self
                .say(format!("{name} {is} an exception with no value"))
                .help("`exception_value` moves the value out, so it works once"),
            Problem::NotANumber(made) => {
                let what =
                    if *op == Op::Stoi { "an integer that fits 32 bits" } else { "a number" };
                self.history(
                    self.say(format!("`{op}` needs {name} to start with {what}")),
                    made,
                    "made here",
                )
            }
            Problem::Negative(value) => self
                .say(format!("`{op}` needs a number that is not negative, but {name} is {value}")),
            Problem::JoinedTwice(first) => self
                .at(
                    self.say(format!("{name} {is} a process that is already joined")),
                    Some(first),
                    "joined here",
                )
                .help("keep the result of the first `join`"),
            Problem::JoinsItself => {
                self.say(format!("{name} is the running process, which cannot join itself"))
            }
            Problem::SecondWatchdog => self
                .say(format!("a watchdog {is} set for this process already"))
                .help("a process has one watchdog for its whole life"),
            Problem::NothingSent => self
                .say("nothing ever sends a message to this process")
                .label("this waits in vain")
                .help("send one, or wait with a timeout under `catch \"Exception\"`"),
            Problem::WorthALook => unreachable!("confirming faults removes these"),
            Problem::UselessCheck { is_empty } => self
                .say(format!("{name} is {} empty here", if is_empty { "always" } else { "never" }))
                .help("remove the `isnull`"),
            Problem::EmptySwap => self
                .say(format!("{name} is empty, so this `swap` only moves a value"))
                .help("use `move`"),
            Problem::UnusedTry(opened) => self
                .history(
                    self.say("the function can return with a `try` pending"),
                    opened,
                    "opened here",
                )
                .help("the next `try` would fail: open one only where an `enter` follows"),
            Problem::Widths(left, right) => self
                .say(format!("`{op}` combines {left} bits with {right}"))
                .note(format!("the result has the left operand's {left}")),
        }
    }

    fn empty(&self, provenance: Provenance, packed: Option<u16>) -> Finding {
        let name = packed
            .map_or_else(|| self.name.clone(), |index| format!("`{}`", Register::local(index)));
        let finding = self
            .say(format!("`{}` needs a value, but {name} {} empty", self.instruction.op, self.is))
            .label(format!("this {} empty", self.is));
        let help = match provenance {
            Provenance::Emptied(site)
                if self.wording.program.instruction(site).op == Op::AllocateRegisters =>
            {
                "a closure must not allocate registers"
            }
            Provenance::Emptied(_) if self.has_history => {
                "keep the value by using a copy there, or store another before this"
            }
            _ if self.fault.on_every_path => "store a value in it before this",
            _ => "store a value in it on every path, or test it with `isnull`",
        };
        self.history(finding, provenance, "this can leave it empty").help(help)
    }

    /// The part of a mismatch's type that does not fit.
    fn found(&self, mismatch: &Mismatch) -> String {
        self.wording.show(&mismatch.found.narrowed(mismatch.misfit))
    }

    fn mismatch(&self, mismatch: &Mismatch) -> Finding {
        let Self { name, is, instruction: Instruction { op, .. }, .. } = self;
        let (expected, found) = (self.wording.show(&mismatch.expected), self.found(mismatch));
        let holder = name.replacen(['*', '@'], "%", 1);
        let finding = match mismatch.subject {
            Subject::Pointer => self
                .say(format!("`*` needs a pointer, but {holder} {is} {found}"))
                .help(format!("write {holder} to use the value itself")),
            Subject::Index => {
                self.say(format!("`@` needs an integer index, but {holder} {is} {found}"))
            }
            Subject::Value if mismatch.expected.possible() == Kinds::COPYABLE => self
                .say(format!("{name} {is} {found}, which cannot be copied"))
                .help("move it instead"),
            Subject::Value => self
                .say(format!("`{op}` needs {expected}, but {name} {is} {found}"))
                .help(advice(mismatch, name)),
        };
        let finding = finding.label(format!("this {is} {found}"));
        match mismatch.provenance {
            Provenance::Inferred(site) if self.has_history => {
                self.at(finding, Some(site), format!("inferred to be {found} from this use"))
            }
            provenance => self.history(finding, provenance, "made here"),
        }
    }

    fn out_of_range(
        &self,
        set: Set,
        index: i64,
        count: u32,
        needed: u32,
        leaves_gap: bool,
    ) -> Finding {
        let program = self.wording.program;
        if set != Set::Local || index < 0 {
            return self
                .say(format!("there is no {} register {index}: the set has {count}", set.name()))
                .help("registers count from 0");
        }
        let finding = match self.instruction.packed() {
            Some(_) if self.fault.operand == Some(1) => self.say(format!(
                "`vector` needs register {index} after those that it packs, but \
                 {count} are allocated"
            )),
            _ => {
                self.say(format!("local register {index} lies past the {count} that are allocated"))
            }
        };
        let needed = (needed as usize).max(index as usize + 1);
        let first = program.module[program.body_of(self.fault.site)].code.at(0);
        match first.allocated() {
            Some(allocated) if u32::from(allocated) == count => {
                let finding = finding
                    .related(first.span, "allocated here")
                    .help(format!("the function needs {needed} registers: allocate `%{needed}`"));
                // A gap suggests a mistyped register, and a handler may be counting on the
                // exception.
                if leaves_gap || program.caught_tags.contains(&Tag::Exception.into()) {
                    finding
                } else {
                    with_new_count(finding, first, self.wording.text, needed)
                }
            }
            _ if count == 0 => finding
                .help("a closure's body has registers only when it is called through a closure"),
            _ => finding
                .help(format!("the function whose registers these are must allocate {needed}")),
        }
    }

    fn missing_field(&self, key: Option<Symbol>, of: &Type) -> Finding {
        let Some(key) = key.map(|key| self.wording.symbol(key)) else {
            return self.say("the struct has no fields");
        };
        let lacks = if self.fault.on_every_path { "lacks" } else { "may lack" };
        let fields = match of.detail() {
            Detail::Struct(record) => record.fields(),
            _ => &[],
        };
        let names = fields.iter().map(|(field, _)| self.wording.symbol(field.atom()));
        let finding = self
            .say(format!(
                "`{}` needs the field `{}`, which the struct {lacks}",
                self.instruction.op,
                key.escape_debug()
            ))
            .label("this key")
            .note(format!("it is {}", self.wording.show(of)));
        finding.help("insert the field first, on every path").suggest(closest(key, names))
    }
}

/// How to get from what was found to what is expected.
fn advice(mismatch: &Mismatch, name: &str) -> String {
    let (found, expected) = (mismatch.misfit, mismatch.expected.possible());
    let converts = |op: &&Op| {
        let row = op.row();
        row.params[1].accepts.contains(found)
            && !matches!(row.yields, Yields::Value(kinds) if !expected.contains(kinds))
    };
    let conversion = [
        Op::Itof,
        Op::Ftoi,
        Op::Stoi,
        Op::Stof,
        Op::IntegerOfBits,
        Op::BitsOfInteger,
        Op::ExceptionValue,
        Op::Text,
    ]
    .iter()
    .find(converts);
    match conversion {
        _ if found == Kinds::POINTER && expected == Kinds::POINTER => {
            "point it at a value of the right type".into()
        }
        _ if found == Kinds::POINTER && name.starts_with("`%") => {
            format!("write {} to use its target", name.replacen('%', "*", 1))
        }
        _ if found == Kinds::POINTER => "copy its target out first, with `copy` and `*`".into(),
        _ if expected == Kinds::POINTER => "make a pointer to it with `ptr`".into(),
        Some(Op::ExceptionValue) => "take the thrown value out of it with `exception_value`".into(),
        Some(op) => format!("convert it with `{op}` first"),
        None => {
            format!("store a value of the right type in {name}, or use another register")
        }
    }
}
