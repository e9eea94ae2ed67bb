//! Questions about values. An instruction that asks one forks at once, so a boolean is a constant
//! in each state, and each state knows what its answer says of the values.

use super::arithmetic::number;
use super::operands::Value;
use super::{Answers, Edge, Flow, Transfer};
use crate::analysis::cfg::NodeId;
use crate::analysis::domain::{Address, Certainty, Doubt, Location, Orderings, State, StepKind};
use crate::analysis::fault::Problem;
use crate::isa::{Kinds, Op};
use crate::semantics::{self, Comparison};
use crate::types::{Head, Target, Type};

impl Answers {
    /// These answers, for the instruction to use from its start.
    pub(super) fn to_replay(self) -> Self {
        Self { used: 0, ..self }
    }

    fn next(&mut self) -> Option<bool> {
        (self.used < self.given).then(|| {
            self.used += 1;
            self.bits >> (self.used - 1) & 1 != 0
        })
    }

    fn push(&mut self, answer: bool) {
        self.bits |= u8::from(answer) << self.given;
        self.given += 1;
        self.used += 1;
    }
}

impl<'t> Transfer<'_, 't> {
    /// Goes on with the answer yes, and forks for no.
    ///
    /// `assume` records an answer in a state, and says whether a free input chooses it. `is_settled`
    /// says whether a state will give the same answer again.
    fn ask(
        &mut self,
        assume: impl Fn(&mut State<'t>, bool) -> bool,
        is_settled: impl Fn(&State<'t>) -> bool,
    ) -> bool {
        let mut other = self.shared.pool.copy(&self.state);
        let is_free = assume(&mut other, false);
        let mut answers = self.answers;
        if !is_settled(&other) {
            if let Some(answer) = self.answers.next() {
                return answer;
            }
            answers.push(false);
            self.answers.push(true);
        }
        let step = if is_free {
            Certainty::ForSomeInput
        } else {
            Certainty::Guess(Doubt::Condition, self.site)
        };
        other.path.certainty = other.path.certainty.then(step);
        self.edges.push(Edge::Again {
            node: self.node,
            state: other,
            answers: answers.to_replay(),
        });
        let is_free = assume(&mut self.state, true);
        self.take_step(is_free, Doubt::Condition);
        true
    }

    /// Whether something is so that the state has no way to know or to remember.
    pub(super) fn guess(&mut self) -> bool {
        self.ask(|_, _| false, |_| false)
    }

    /// Whether two values compare in one of these ways.
    fn compare(&mut self, left: Type<'t>, right: Type<'t>, wanted: Orderings) -> bool {
        let types = self.types;
        let answer = |state: &State<'t>| match state.orderings(types, left, right) {
            possible if possible & wanted == Orderings::NONE => Some(false),
            possible if possible & !wanted == Orderings::NONE => Some(true),
            _ => None,
        };
        answer(&self.state).unwrap_or_else(|| {
            let assume = |state: &mut State<'t>, yes| {
                state.assume(types, left, right, if yes { wanted } else { !wanted })
            };
            self.ask(assume, |state| answer(state).is_some())
        })
    }

    fn compare_values(
        &mut self,
        mut left: Value<'t>,
        mut right: Value<'t>,
        wanted: Orderings,
    ) -> bool {
        let possible = self.state.orderings(self.types, left.raw, right.raw);
        if possible & wanted != Orderings::NONE && possible & !wanted != Orderings::NONE {
            self.name(&mut left);
            // Both operands can be one register.
            if !matches!(right.location, Location::Register(Address::Unknown))
                && !right.raw.is_constant()
            {
                right = self.read(2).unwrap_or(right);
            }
            self.name(&mut right);
        }
        self.compare(left.raw, right.raw, wanted)
    }

    pub(super) fn compare_numbers(&mut self) -> Flow<()> {
        let (left, mut right) = (self.read(1)?, self.read(2)?);
        let comparison = Comparison::of(self.instruction.op).unwrap_or(Comparison::Equal);
        if let Some((left, right)) = number(left.ty).zip(number(right.ty)) {
            return self.write(Type::Boolean(comparison.holds(left, right)));
        }
        if let (Kinds::INTEGER, Type::Float(bits)) = (left.ty.kinds(), right.ty) {
            right = Value::of(Type::Integer(semantics::ftoi(f64::from_bits(bits))));
        }
        let answer =
            self.compare_values(left, right, Orderings::such_that(|it| comparison.accepts(it)));
        self.write(Type::Boolean(answer))
    }

    pub(super) fn compare_equal(&mut self) -> Flow<()> {
        let (left, right) = (self.read(1)?, self.read(2)?);
        let answer = match left.ty.is_constant() && right.ty.is_constant() {
            true => left.ty == right.ty,
            false => self.compare_values(left, right, Orderings::EQUAL),
        };
        self.write(Type::Boolean(answer))
    }

    /// Whether an operand counts as true.
    #[inline]
    fn truth(&mut self, position: usize) -> Flow<bool> {
        match self.read(position)? {
            Value { ty: Type::Boolean(truth), .. } => Ok(truth),
            value => self.truth_of(position, value),
        }
    }

    fn truth_of(&mut self, position: usize, mut value: Value<'t>) -> Flow<bool> {
        if value.ty.is_union() && value.ty.kinds() != Kinds::ATOM {
            value = self.read_variant(position)?;
        }
        let is_present = |field: Type<'_>| !field.kinds().intersects(Kinds::EMPTY);
        if let Type::Variable(id, _) = value.ty.record().map_or(value.ty, |record| record.rest) {
            self.shared.variables.get_mut(id).is_tested = true;
        }
        Ok(match (value.ty, value.ty.record()) {
            (Type::Boolean(truth), _) => truth,
            (Type::Integer(number), _) => number != 0,
            (Type::Float(bits), _) => f64::from_bits(bits) != 0.0,
            (Type::String(bytes), _) => !bytes.text().is_empty(),
            (_, Some(record))
                if record.head != Head::Struct || record.fields().any(|it| is_present(it.1)) =>
            {
                true
            }
            (_, Some(record)) if record.rest.is_empty() && record.fields().len() == 0 => false,
            (ty, _) => match ty.kinds() {
                Kinds::INTEGER => {
                    self.name(&mut value);
                    !self.compare(value.raw, Type::Integer(0), Orderings::EQUAL)
                }
                Kinds::VECTOR => {
                    let length = self.length(&mut value);
                    let is_filled = !self.compare(length, Type::Integer(0), Orderings::EQUAL);
                    if !is_filled {
                        self.refine(&mut value, self.types.tuple(&[]));
                    }
                    is_filled
                }
                Kinds::TEXT => {
                    if self.instruction.op == Op::If {
                        self.lint(Some(position), Problem::TextCondition);
                    }
                    false
                }
                Kinds::PID => false,
                Kinds::POINTER
                    if !matches!(ty.head(), Some(Head::Pointer(Target::Expired { .. }))) =>
                {
                    true
                }
                Kinds::ATOM
                | Kinds::FUNCTION
                | Kinds::CLOSURE
                | Kinds::EXCEPTION
                | Kinds::REQUEST => true,
                _ => {
                    self.name(&mut value);
                    let known =
                        |state: &State<'t>| state.fact(value.raw).and_then(|fact| fact.truth);
                    let assume =
                        |state: &mut State<'t>, truth| state.assume_truth(value.raw, truth);
                    known(&self.state)
                        .unwrap_or_else(|| self.ask(assume, |state| known(state).is_some()))
                }
            },
        })
    }

    /// `if`
    pub(super) fn branch(&mut self) -> Flow<NodeId> {
        let is_taken = self.truth(0)?;
        let targets = self.env.cfg.node(self.node).targets;
        let arm = |this: &mut Self, is_taken: bool| {
            this.jump(targets[usize::from(!is_taken)], StepKind::Branch { is_taken })
        };
        if self.env.switches.contains(&self.node) {
            self.on_fork(|this| {
                this.take_step(false, Doubt::Switch);
                Ok(arm(this, !is_taken))
            });
        }
        Ok(arm(self, is_taken))
    }

    /// `not`, `and` and `or`
    pub(super) fn logic(&mut self) -> Flow<()> {
        let op = self.instruction.op;
        let left = self.truth(1)?;
        let answer = match op {
            Op::And | Op::Or if left == (op == Op::Or) => self.read(2).map(|_| left)?,
            Op::And | Op::Or => self.truth(2)?,
            _ => left != (op == Op::Not),
        };
        self.write(Type::Boolean(answer))
    }

    pub(super) fn is_null(&mut self) -> Flow<()> {
        let address = self.locate_directly(1)?;
        let value = self.state.get(address);
        let cases = [Type::EMPTY, self.types.of_kinds(value, Kinds::ANY)];
        let is_empty = match value.kinds() {
            Kinds::EMPTY => true,
            kinds if !kinds.intersects(Kinds::EMPTY) => false,
            _ => {
                let is_empty = self.guess();
                self.state.refine(
                    self.types,
                    &mut Location::Register(address),
                    cases[usize::from(!is_empty)],
                );
                is_empty
            }
        };
        self.write(Type::Boolean(is_empty))
    }

    /// `ptrlive`
    pub(super) fn is_live(&mut self) -> Flow<()> {
        let is_live = match self.read(1)?.ty.head() {
            Some(Head::Pointer(Target::Root(_))) => true,
            Some(Head::Pointer(Target::Expired { is_foreign: false, .. })) => false,
            _ => self.guess(),
        };
        self.write(Type::Boolean(is_live))
    }
}
