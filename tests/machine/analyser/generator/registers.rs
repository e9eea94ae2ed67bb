//! Choosing registers, and the statements that compute, move and point.

use super::Generator;
use super::state::{Target, Type, Value};
use crate::analyser::listing::REGISTERS;

impl Generator<'_> {
    pub(super) fn register(&mut self, test: impl Fn(Value) -> bool) -> Option<(usize, Value)> {
        let register = self.pick(&self.state.holding(test))?;
        Some((register, self.state.0[register]?))
    }

    /// A register whose value may be moved or destroyed.
    pub(super) fn movable(&mut self, kind: Type) -> Option<usize> {
        let found = self.register(|it| it.kind == kind && it.points_at.is_none() && !it.is_pinned);
        found.map(|(register, _)| register)
    }

    /// An operand that reads a value, directly or through a pointer, and the value's type.
    pub(super) fn operand(&mut self, test: impl Fn(Type) -> bool) -> Option<(String, Type)> {
        let (register, value) = self.register(|it| test(it.kind))?;
        let access = if value.points_at.is_some() { '*' } else { '%' };
        Some((format!("{access}{register}"), value.kind))
    }

    pub(super) fn source(&mut self, kind: Type) -> Option<String> {
        self.operand(|it| it == kind).map(|(operand, _)| operand)
    }

    /// The same, but builds a value in local 12 if there is none.
    pub(super) fn source_or_new(&mut self, kind: Type) -> String {
        self.source(kind).unwrap_or_else(|| {
            self.build(12, kind);
            "%12".into()
        })
    }

    pub(super) fn target(&mut self) -> Option<usize> {
        let unused: Vec<_> = REGISTERS.filter(|&it| self.state.0[it].is_none()).collect();
        let is_thrifty = !self.one_in(4);
        self.pick(&unused).filter(|_| is_thrifty).or_else(|| self.pick(&self.state.writable()))
    }

    pub(super) fn store(&mut self, register: usize, kind: Type, points_at: Option<Target>) {
        let value = Value { id: self.fresh(), kind, points_at, length: 0, is_pinned: false };
        self.state.set(register, Some(value));
    }

    /// The operand for an instruction's result, which the state then knows of.
    pub(super) fn result(&mut self, kind: Type) -> String {
        let Some(target) = self.target() else { return "%0".into() };
        self.store(target, kind, None);
        format!("%{target}")
    }

    pub(super) fn pin(&mut self, register: usize) {
        self.state.0[register].iter_mut().for_each(|value| value.is_pinned = true);
    }

    /// Keeps some registers from all the statements that `write` encloses.
    pub(super) fn with_reserved<const N: usize>(
        &mut self,
        write: impl FnOnce(&mut Self, [usize; N]),
    ) -> Option<()> {
        (self.state.writable().len() >= N).then_some(())?;
        let reserved = [(); N].map(|()| {
            let register = self.target().expect("enough are writable");
            self.store(register, Type::Reserved, None);
            self.pin(register);
            register
        });
        write(self, reserved);
        reserved.into_iter().for_each(|register| self.state.set(register, None));
        Some(())
    }

    pub(super) fn make(&mut self, register: usize, kind: Type) {
        // A closure must not capture the value that it is about to replace.
        self.state.set(register, None);
        self.build(register, kind);
        self.store(register, kind, None);
    }

    pub(super) fn define(&mut self) -> Option<()> {
        let (target, kind) = (self.target()?, self.any_type());
        self.make(target, kind);
        Some(())
    }

    pub(super) fn compute(&mut self) -> Option<()> {
        let (left, kind) = self.operand(|_| true)?;
        let right = self.source(kind)?;
        let both = format!("{left} {right}");
        let (op, operands, result) = match (kind, self.random.u32(..4)) {
            (_, 0) if kind.is_data() => ("print", left, None),
            (Type::Integer, 1) => ("iinc", left, None),
            (Type::Float, 1) => ("ftoi", left, Some(Type::Integer)),
            (Type::Integer | Type::Float, 2) => ("add", both, Some(kind)),
            (Type::Integer | Type::Float, _) => ("lt", both, Some(Type::Boolean)),
            (Type::Text, 1) => ("textlength", left, Some(Type::Integer)),
            (Type::Text, 2) => ("texteq", both, Some(Type::Boolean)),
            (Type::Boolean, 1) => (self.pick(&["and", "or"])?, both, Some(kind)),
            (Type::Boolean, 2) => ("not", left, Some(kind)),
            (Type::Vector, 1 | 2) => ("vlen", left, Some(Type::Integer)),
            _ => ("copy", left, Some(kind)),
        };
        match result {
            Some(result) => emit!(self, "{op} {} {operands}", self.result(result)),
            None => emit!(self, "{op} {operands}"),
        }
        Some(())
    }

    pub(super) fn shuffle(&mut self) -> Option<()> {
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

    pub(super) fn point(&mut self) -> Option<()> {
        let (from, value) = self.register(|it| it.points_at.is_none())?;
        let to = self.target().filter(|&to| to != from)?;
        emit!(self, "ptr %{to} %{from}");
        self.store(to, value.kind, Some(Target::Value(value.id)));
        Some(())
    }
}
