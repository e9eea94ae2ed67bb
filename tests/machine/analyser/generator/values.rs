//! Making a value of each type, and using one as that type.

use fastrand::Rng;

use super::state::Type;
use super::{Generator, SCRAMBLE};
use crate::analyser::features::Feature;

/// The types that hold throughout one program.
#[derive(Clone, Copy)]
pub struct Schema {
    /// Of vectors, plain structs and lists.
    pub element: Type,
    /// Of the `value` of the variants `One` and `Two`.
    pub payloads: [Type; 2],
    /// The parameter and the result of each type of callback.
    pub callbacks: [(Type, Type); 2],
    /// Of the static and global registers, by index.
    pub stored: [Type; 5],
}

impl Schema {
    pub fn new(random: &mut Rng) -> Self {
        Self {
            element: if random.bool() { Type::Integer } else { Type::Text },
            payloads: [(); 2].map(|()| scalar(random)),
            callbacks: [(); 2].map(|()| (scalar(random), scalar(random))),
            stored: [(); 5].map(|()| scalar(random)),
        }
    }
}

pub fn scalar(random: &mut Rng) -> Type {
    [Type::Integer, Type::Integer, Type::Text, Type::Text, Type::Float][random.usize(..5)]
}

impl Generator<'_> {
    pub(super) fn any_type(&mut self) -> Type {
        let (callback, is_keyed) = (self.random.usize(..2), self.random.bool());
        let may_call = self.scope.height > 0;
        let kinds = [
            (Type::Boolean, true),
            (Type::Vector, self.has(Feature::Containers)),
            (Type::Struct, self.has(Feature::Containers)),
            (Type::Variant, self.has(Feature::Variants)),
            (Type::List, self.has(Feature::Lists)),
            (Type::Callback(callback), self.has(Feature::Closures) && may_call),
            (Type::Table { callback, is_keyed }, self.has(Feature::Tables) && may_call),
        ];
        let mut kinds: Vec<_> = kinds.iter().filter(|it| it.1).map(|it| it.0).collect();
        kinds.extend([(); 4].map(|()| scalar(self.random)));
        kinds[self.random.usize(..kinds.len())]
    }

    pub(super) fn data_type(&mut self) -> Type {
        Some(self.any_type()).filter(|kind| kind.is_data()).unwrap_or(Type::Integer)
    }

    /// Writes a new value to a register, using locals 1 and 2. The state does not learn of it.
    pub(super) fn build(&mut self, register: usize, kind: Type) {
        let number = self.random.u32(1..10);
        match kind {
            Type::Integer if self.sees_command_line() && self.one_in(4) => {
                emit!(self, "vlen %{register} local %0 parameters");
            }
            Type::Integer => emit!(self, "integer %{register} {number}"),
            Type::Float => emit!(self, "float %{register} {number}.5"),
            Type::Text => emit!(self, "text %{register} \"t{number}\""),
            Type::Boolean if self.sees_command_line() => self.count_arguments(register),
            Type::Boolean => emit_whole!(self, "{SCRAMBLE}\nlt %{register} %15 %14"),
            Type::Vector => emit!(self, "vector %{register}"),
            Type::Struct => {
                emit!(self, "struct %{register}");
                self.build_field(register, "k", self.schema.element);
            }
            Type::Variant => self.build_variant(register),
            Type::List => self.build_list(register),
            Type::Callback(callback) => self.build_callback(register, callback),
            Type::Table { callback, is_keyed } => self.build_table(register, callback, is_keyed),
            Type::Reserved => unreachable!("no statement asks for it"),
        }
    }

    pub(super) fn build_field(&mut self, register: usize, key: &str, kind: Type) {
        self.build(2, kind);
        emit!(self, "structinsert %{register} (atom %1 '{key}') %2");
    }

    /// Builds a value, or copies one that is at hand.
    pub(super) fn obtain(&mut self, register: usize, kind: Type) {
        match self.source(kind).filter(|_| !self.one_in(3)) {
            Some(source) => emit!(self, "copy %{register} {source}"),
            None => self.build(register, kind),
        }
    }

    /// Writes code that fails unless the operand has the type. It uses local 2.
    pub(super) fn demand(&mut self, operand: &str, kind: Type) {
        match kind {
            Type::Integer => emit!(self, "itof %2 local {operand}"),
            Type::Float => emit!(self, "ftoi %2 local {operand}"),
            Type::Text => emit!(self, "textlength %2 local {operand}"),
            Type::Vector => emit!(self, "vlen %2 local {operand}"),
            Type::Struct => emit!(self, "structat %2 {operand} (atom %2 'k')"),
            Type::Variant | Type::List => emit!(self, "structat %2 {operand} (atom %2 'tag')"),
            _ => emit!(self, "not %2 local {operand}"),
        }
    }
}
