//! Tagged structs: variants, and lists made of them.

use super::Generator;
use super::state::Type;
use crate::analyser::features::Feature;

const TAGS: [&str; 3] = ["None", "One", "Two"];

impl Generator<'_> {
    pub(super) fn build_tagged(&mut self, register: usize, tag: &str) {
        emit!(self, "struct %{register}\natom %2 '{tag}'");
        emit!(self, "structinsert %{register} (atom %1 'tag') %2");
    }

    /// The fields of the variant with the tag at this index.
    fn fields(&self, case: usize) -> Vec<(&'static str, Type)> {
        let [one, two] = self.schema.payloads;
        [vec![], vec![("value", one)], vec![("value", two), ("extra", one)]][case].clone()
    }

    fn build_case(&mut self, register: usize) {
        let case = self.random.usize(..TAGS.len());
        self.build_tagged(register, TAGS[case]);
        self.fields(case).into_iter().for_each(|(key, kind)| self.build_field(register, key, kind));
    }

    pub(super) fn build_variant(&mut self, register: usize) {
        let build = |it: &mut Self| it.build_case(register);
        if self.one_in(3) { build(self) } else { self.either(Self::roll, build, build) }
    }

    /// Jumps to the mark unless the operand has the tag.
    pub(super) fn test_tag(&mut self, operand: &str, tag: &str, mark: u32) {
        let test = |it: &mut Self, operand: &str, target| {
            emit!(
                it,
                "structat %1 {operand} (atom %2 'tag')\natomeq %{target} *1 (atom %2 '{tag}')"
            );
        };
        if self.has(Feature::Calls) && self.one_in(3) {
            let helper = self.helper("is", 1, |it, _| {
                emit!(it, "move %3 local %0 parameters");
                test(it, "%3", 0);
            });
            emit!(self, "frame %1\ncopy %0 arguments {operand} local\ncall %1 {helper}");
        } else {
            test(self, operand, 1);
        }
        emit!(self, "if %1 +1 m{mark}");
    }

    fn read_field(&mut self, operand: &str, key: &str, kind: Type) {
        emit!(self, "structat %1 {operand} (atom %2 '{key}')");
        self.demand("*1", kind);
    }

    pub(super) fn match_variant(&mut self) -> Option<()> {
        let operand = self.source_or_new(Type::Variant);
        self.match_operand(&operand);
        Some(())
    }

    pub(super) fn match_operand(&mut self, operand: &str) {
        let mut cases = [0, 1, 2];
        self.random.shuffle(&mut cases);
        self.match_cases(operand, &cases);
    }

    /// The last case is not tested, as it is the only one left.
    fn match_cases(&mut self, operand: &str, cases: &[usize]) {
        let arm = |it: &mut Self| {
            let fields = it.fields(cases[0]);
            fields.iter().for_each(|&(key, kind)| it.read_field(operand, key, kind));
            if let Some(&(_, kind)) = fields.last() {
                emit!(it, "copy {} *1", it.result(kind));
            }
            if it.random.bool() {
                it.statements();
            }
        };
        match &cases[1..] {
            [] => arm(self),
            rest => self.either(
                |it, mark| it.test_tag(operand, TAGS[cases[0]], mark),
                arm,
                |it| it.match_cases(operand, rest),
            ),
        }
    }

    fn cons(&mut self, list: usize) {
        emit!(self, "move %2 %{list}\nstruct %{list}\nstructinsert %{list} (atom %1 'tail') %2");
        emit!(self, "atom %2 'Cons'\nstructinsert %{list} (atom %1 'tag') %2");
        self.build_field(list, "head", self.schema.element);
    }

    pub(super) fn build_list(&mut self, register: usize) {
        self.build_tagged(register, "Nil");
        match self.random.u32(..3) {
            0 => {}
            1 => self.cons(register),
            _ => {
                let (top, end) = (self.fresh(), self.fresh());
                self.mark(top);
                self.roll(end);
                self.cons(register);
                emit!(self, "jump m{top}");
                self.mark(end);
            }
        }
    }

    pub(super) fn prepend(&mut self) -> Option<()> {
        let list = self.movable(Type::List)?;
        self.cons(list);
        self.store(list, Type::List, None);
        Some(())
    }

    pub(super) fn walk_list(&mut self) -> Option<()> {
        if self.has(Feature::Recursion) && self.random.bool() {
            self.measure_list();
            return Some(());
        }
        self.with_reserved(|it, [list, cursor]| {
            it.obtain(list, Type::List);
            let (operand, advance) = if it.random.bool() {
                emit!(it, "ptr %{cursor} %{list}");
                (format!("*{cursor}"), format!("structat %{cursor} *{cursor} (atom %2 'tail')"))
            } else {
                let unlink = format!("structremove %1 %{list} (atom %2 'tail')\nmove %{list} %1");
                (format!("%{list}"), unlink)
            };
            it.write_loop(
                |it, end| it.test_tag(&operand, "Cons", end),
                |it| {
                    it.read_field(&operand, "head", it.schema.element);
                    emit!(it, "copy {} *1", it.result(it.schema.element));
                    it.statements();
                    emit!(it, "{advance}");
                },
            );
        })
    }

    /// Finds a list's length by recursion.
    fn measure_list(&mut self) {
        let length = self.helper("length", 1, |it, name| {
            emit!(it, "move %3 local %0 parameters\nizero %0");
            it.when(
                |it, end| it.test_tag("*3", "Cons", end),
                |it| {
                    it.read_field("*3", "head", it.schema.element);
                    emit!(it, "structat %4 *3 (atom %2 'tail')");
                    emit!(it, "frame %1\nmove %0 arguments %4 local\ncall %0 {name}\niinc %0");
                },
            );
        });
        let list = self.source_or_new(Type::List);
        let op = if list.starts_with('*') { "copy" } else { "ptr" };
        emit!(self, "{op} %1 %{}\nframe %1\nmove %0 arguments %1 local", &list[1..]);
        emit!(self, "call {} {length}", self.result(Type::Integer));
    }
}
