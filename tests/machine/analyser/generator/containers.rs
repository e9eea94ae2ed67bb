//! Statements on vectors and plain structs.

use super::Generator;
use super::state::{Target, Type, Value};
use crate::analyser::features::Feature;

impl Generator<'_> {
    /// Writes an instruction that takes an element as its last operand.
    pub(super) fn insert_element(&mut self, instruction: &str) {
        let element = self.schema.element;
        let from = self.movable(element).inspect(|&from| self.state.set(from, None));
        let from = from.unwrap_or_else(|| {
            self.build(11, element);
            11
        });
        match element {
            _ if self.has(Feature::MixedElements) => emit!(self, "{instruction} %{from}"),
            Type::Integer => emit_whole!(self, "iinc %{from}\n{instruction} %{from}"),
            _ => emit_whole!(self, "textlength %2 %{from}\n{instruction} %{from}"),
        }
    }

    pub(super) fn container(&mut self) -> Option<()> {
        let is_container = |it: Value| matches!(it.kind, Type::Vector | Type::Struct);
        let (at, mut container) = self.register(is_container)?;
        if container.points_at.is_some() {
            return self.container_through_pointer(at, container.kind);
        }
        let (element, inside) = (self.schema.element, Target::ElementOf(container.id));
        let target = self.target().filter(|&target| target != at)?;
        let has_element = container.kind == Type::Struct || container.length > 0;
        match (container.kind, self.random.u32(..3)) {
            (Type::Vector, 0) if has_element && !container.is_pinned => {
                emit!(self, "vpop %{target} %{at}");
                container.length -= 1;
                self.state.forget_pointers_to(inside);
                self.store(target, element, None);
            }
            (kind, 1) if has_element => {
                match kind {
                    Type::Vector => emit!(self, "vat %{target} %{at} (izero %2)"),
                    _ => emit!(self, "structat %{target} %{at} (atom %2 'k')"),
                }
                self.store(target, element, Some(inside));
            }
            (Type::Vector, _) => {
                self.insert_element(&format!("vpush %{at}"));
                container.length += 1;
            }
            _ if container.is_pinned => return None,
            _ => {
                self.insert_element(&format!("structinsert %{at} (atom %2 'k')"));
                self.state.forget_pointers_to(inside);
            }
        }
        self.state.0[at] = Some(container);
        Some(())
    }

    /// Only what leaves every other pointer into the container alive.
    fn container_through_pointer(&mut self, at: usize, kind: Type) -> Option<()> {
        if kind == Type::Vector {
            self.insert_element(&format!("vpush *{at}"));
        } else {
            emit!(self, "structat %1 *{at} (atom %2 'k')");
            emit!(self, "copy {} *1", self.result(self.schema.element));
        }
        Some(())
    }
}
