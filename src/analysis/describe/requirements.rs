//! Turns what a function's uses asked of its type variables into types.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::domain::{Use, Variable, Variables};
use crate::isa::Kinds;
use crate::limits;
use crate::types::{Contents, Head, Interval, Parts, Pointer, Signature, Type, Types};

/// A variable with a bound prints as its bound, so it needs no letter. Such variables are numbered
/// from here.
const FIRST_BOUNDED: u32 = 1 << 16;

pub struct Requirements<'a, 't> {
    types: &'a Types<'t>,
    variables: &'a mut Variables<'t>,
    /// How many times the signature has each variable.
    occurrences: FxHashMap<u32, u32>,
    /// The variables that hold themselves.
    recursive: FxHashSet<u32>,
    /// What each variable stands for, with a [`Type::Member`] for each recursive part.
    resolved: FxHashMap<u32, Type<'t>>,
    members: Vec<Type<'t>>,
    letters: u32,
    /// The variables that are being resolved, one within the other.
    open: Vec<u32>,
}

impl<'a, 't> Requirements<'a, 't> {
    pub fn new(
        types: &'a Types<'t>,
        variables: &'a mut Variables<'t>,
        signature: &Signature<'t>,
    ) -> Self {
        let (occurrences, recursive, resolved) = <_>::default();
        let mut this = Self {
            types,
            variables,
            occurrences,
            recursive,
            resolved,
            members: Vec::new(),
            letters: 0,
            open: Vec::new(),
        };
        let whole = || signature.parameters.iter().copied().chain([signature.result]);
        // Unifying can change what there is to count, so the first count is thrown away.
        for _ in 0..2 {
            this.occurrences.clear();
            whole().for_each(|ty| this.count(ty));
        }
        this
    }

    pub fn signature(&mut self, signature: &Signature<'t>) -> Signature<'t> {
        Signature {
            parameters: signature.parameters.iter().map(|&it| self.resolve(it)).collect(),
            result: self.resolve(signature.result),
            ..signature.clone()
        }
    }

    /// A type with each variable replaced by what is required of it, or by a letter.
    pub fn resolve(&mut self, ty: Type<'t>) -> Type<'t> {
        if !ty.contents().has(Contents::VARIABLE) {
            return ty;
        }
        let resolved = self.substitute(ty);
        let tied = match resolved.contents().has(Contents::MEMBER) {
            true => self.types.tie(resolved, self.types.node(Head::Family, &self.members)),
            false => resolved,
        };
        if tied.contents().weight <= limits::WEIGHT { tied } else { Type::Any(tied.kinds()) }
    }

    /// Counts the variables in a type. Those that can stand in one place are made the same, as ML
    /// would have them.
    fn count(&mut self, ty: Type<'t>) {
        if !ty.contents().has(Contents::VARIABLE) {
            return;
        }
        let ids: Vec<_> = ty
            .variants()
            .iter()
            .filter_map(|it| if let Type::Variable(id, _) = *it { Some(id) } else { None })
            .collect();
        ids.windows(2).for_each(|pair| self.variables.unify(pair[0], pair[1]));
        match ty {
            Type::Variable(_, Kinds::ALL) => {}
            Type::Variable(id, _) => self.count_variable(self.variables.find(id)),
            _ => ty.parts().iter().for_each(|&part| self.count(part)),
        }
    }

    fn count_variable(&mut self, id: u32) {
        let count = self.occurrences.entry(id).or_default();
        *count += 1;
        if self.open.contains(&id) {
            self.recursive.insert(id);
        }
        if *count > 1 || self.open.len() > 2 * usize::from(limits::DEPTH) {
            return;
        }
        self.settle_elements(id);
        // Where elements are used both by position and not, the positions mean nothing.
        let Variable { demands, uses, calls, .. } = self.variables.get(id).clone();
        let is_position =
            |how: &Use<'t>| matches!(how, Use::Part(Type::Integer(_)) | Use::Popped(_));
        if !demands.is_empty() || !uses.iter().all(|it| is_position(&it.0)) {
            uses.iter()
                .filter(|it| matches!(it.0, Use::Part(Type::Integer(_))))
                .for_each(|it| self.variables.unify(id, it.1));
        }
        self.open.push(id);
        for (how, part) in uses {
            let part = self.variables.find(part);
            if !matches!(how, Use::Popped(_)) && (part != id || !is_position(&how)) {
                self.count_variable(part);
            }
        }
        self.arguments(&calls).into_iter().for_each(|argument| self.count(argument));
        self.open.pop();
    }

    /// If every `vpop` uses what it takes alike, the vector is a list of such elements. If not, it
    /// is a tuple that is being taken apart, and nothing is said of its elements.
    fn settle_elements(&mut self, id: u32) {
        let uses = self.variables.get(id).uses.iter();
        let popped: Vec<_> =
            uses.filter(|it| matches!(it.0, Use::Popped(_))).map(|it| it.1).collect();
        let kinds =
            |&id: &u32| self.variables.get(id).demands.iter().fold(Kinds::ANY, |all, &it| all & it);
        if popped.windows(2).all(|pair| kinds(&pair[0]) == kinds(&pair[1])) {
            popped.into_iter().for_each(|element| self.variables.unify(id, element));
        }
    }

    /// What each argument of a callback may be.
    fn arguments(&self, calls: &[Vec<Type<'t>>]) -> Parts<'t> {
        let count = calls.iter().map(Vec::len).max().unwrap_or(0);
        let each = |at| {
            calls
                .iter()
                .filter_map(move |call: &Vec<Type<'t>>| call.get(at))
                .map(|&it| self.types.generalise(it))
        };
        (0..count).map(|at| self.types.join_all(each(at))).collect()
    }

    fn substitute(&mut self, ty: Type<'t>) -> Type<'t> {
        match ty {
            Type::Variable(_, Kinds::ALL) => Type::UNKNOWN,
            Type::Variable(id, kinds) => match self.variable(self.variables.find(id)) {
                resolved if resolved.kinds().intersects(kinds) => {
                    self.types.of_kinds(resolved, kinds)
                }
                _ => Type::Any(kinds),
            },
            _ if !ty.contents().has(Contents::VARIABLE) => ty,
            // A family of the analysis cannot hold members of ours.
            _ if matches!(ty.head(), Some(Head::Folded(_))) => self.substitute_within(ty),
            _ => self.types.map_parts(ty, |part| self.substitute(part)),
        }
    }

    fn substitute_within(&mut self, ty: Type<'t>) -> Type<'t> {
        match ty {
            Type::Variable(..) => self.resolve(ty),
            _ if !ty.contents().has(Contents::VARIABLE) => ty,
            _ => self.types.map_parts(ty, |part| self.substitute_within(part)),
        }
    }

    fn variable(&mut self, id: u32) -> Type<'t> {
        if let Some(&known) = self.resolved.get(&id) {
            return known;
        }
        let variable = self.variables.get(id).clone();
        let common = variable.demands.iter().fold(Kinds::ANY, |all, &it| all & it);
        // Uses that no one value fits lie on different paths.
        let kinds = if common.is_none() {
            variable.demands.iter().fold(Kinds::NONE, |all, &it| all | it)
        } else {
            common
        };
        let is_repeated = self.occurrences.get(&id).is_some_and(|&count| count > 1);
        let resolved = match kinds {
            Kinds::ANY if is_repeated => {
                self.letters += 1;
                Type::Variable(self.letters - 1, Kinds::ANY)
            }
            Kinds::NUMBER if is_repeated => {
                Type::Variable(FIRST_BOUNDED + self.resolved.len() as u32, kinds)
            }
            Kinds::ANY => Type::ANY,
            _ if self.open.contains(&id) || self.open.len() > limits::DEPTH.into() => {
                return Type::Any(kinds);
            }
            _ => self.compounds(id, &variable, kinds),
        };
        self.resolved.insert(id, resolved);
        resolved
    }

    fn compounds(&mut self, id: u32, variable: &Variable<'t>, kinds: Kinds) -> Type<'t> {
        let variants: Vec<_> = variable
            .uses
            .iter()
            .filter(|it| matches!(it.0, Use::Variant { .. }))
            .copied()
            .collect();
        let mut shapes = Vec::new();
        if kinds.intersects(Kinds::STRUCT) {
            let is_other = |it: &(Use<'t>, u32)| matches!(it.0, Use::Variant { tag: None, .. });
            shapes.extend(variants.iter().map(|&it| Shape::Struct(Some(it))));
            shapes.extend((!variants.iter().any(is_other)).then_some(Shape::Struct(None)));
            shapes.extend(
                (variable.is_tested && !variable.uses.is_empty()).then_some(Shape::EmptyStruct),
            );
        }
        let others = [
            (Kinds::VECTOR, Shape::Vector),
            (Kinds::POINTER, Shape::Pointer),
            (Kinds::PID, Shape::Process),
        ];
        shapes.extend(others.into_iter().filter(|it| kinds.intersects(it.0)).map(|it| it.1));
        shapes.extend(
            (kinds.intersects(Kinds::CALLABLE) && !variable.calls.is_empty())
                .then_some(Shape::Callback),
        );

        let plain = shapes.iter().fold(kinds, |rest, shape| rest - shape.kinds());
        let mut all: Parts<'t> =
            (!plain.is_none()).then_some(Type::Any(plain)).into_iter().collect();
        self.open.push(id);
        if self.recursive.contains(&id) && self.members.len() + shapes.len() <= limits::VARIANTS {
            let first = self.members.len();
            all.extend(
                (first..)
                    .zip(&shapes)
                    .map(|(member, shape)| Type::Member(member as u8, shape.kinds())),
            );
            self.members.extend(shapes.iter().map(|shape| Type::Any(shape.kinds())));
            self.resolved.insert(id, self.types.union(&mut all));
            for (member, &shape) in (first..).zip(&shapes) {
                self.members[member] = self.shape(variable, shape);
            }
        } else {
            all.extend(shapes.into_iter().map(|shape| self.shape(variable, shape)));
        }
        self.open.pop();
        self.types.union(&mut all)
    }

    fn used(&mut self, variable: &Variable<'t>, how: Use<'t>) -> Option<Type<'t>> {
        let &(_, part) = variable.uses.iter().find(|it| it.0 == how)?;
        Some(self.variable(self.variables.find(part)))
    }

    fn shape(&mut self, variable: &Variable<'t>, shape: Shape<'t>) -> Type<'t> {
        let types = self.types;
        match shape {
            Shape::EmptyStruct => types.record(Head::Struct, Type::EMPTY, []),
            Shape::Struct(variant) => self.record(variable, variant),
            Shape::Vector => {
                let element =
                    variable.uses.iter().find(|it| it.0 == Use::Part(Pointer::SOME_ELEMENT));
                let Some(element) = element.map(|it| self.variables.find(it.1)) else {
                    return types.list(Type::ANY);
                };
                let (inner, rest) = (self.variables.get(element).clone(), self.variable(element));
                let positions = inner.uses.iter().filter_map(|it| {
                    if let Use::Part(Type::Integer(at)) = it.0 { Some(at + 1) } else { None }
                });
                match positions.max().filter(|_| rest == Type::ANY) {
                    Some(count) => {
                        let items: Parts<'t> = (0..count)
                            .map(|at| {
                                self.used(&inner, Use::Part(Type::Integer(at))).unwrap_or(Type::ANY)
                            })
                            .collect();
                        types.vector(&items, Type::ANY, Interval::at_least(count).into())
                    }
                    None => types.list(rest),
                }
            }
            Shape::Pointer => {
                types.pointer_to(self.used(variable, Use::Target).unwrap_or(Type::ANY))
            }
            Shape::Process => self
                .used(variable, Use::Result)
                .map_or(Type::Any(Kinds::PID), |it| types.node(Head::Child, &[it])),
            Shape::Callback => {
                let mut parts: Parts<'t> = self
                    .arguments(&variable.calls)
                    .into_iter()
                    .map(|it| self.substitute(it))
                    .collect();
                parts.insert(0, self.used(variable, Use::Result).unwrap_or(Type::EMPTY));
                types.node(Head::Callback, &parts)
            }
        }
    }

    /// The fields that are used whatever the tag is, and those that are used under one variant's.
    fn record(&mut self, variable: &Variable<'t>, variant: Option<(Use<'t>, u32)>) -> Type<'t> {
        let own = variant.map(|(_, id)| self.variables.get(id).clone()).unwrap_or_default();
        let mut fields: Vec<(Type<'t>, Type<'t>)> = Vec::new();
        let tags = variable.uses.iter().filter_map(|it| {
            if let Use::Variant { key, tag } = it.0 { Some((key, tag?)) } else { None }
        });
        match (variant, tags.clone().next()) {
            (Some((Use::Variant { key, tag: Some(tag) }, _)), _) => fields.push((key, tag)),
            (_, Some((key, _))) => {
                let listed = tags.filter(|it| it.0 == key).map(|it| it.1);
                fields.push((
                    key,
                    listed.fold(Type::Any(Kinds::ATOM), |others, tag| {
                        self.types.without(others, tag)
                    }),
                ));
            }
            _ => {}
        }
        let mut rest = Type::UNKNOWN;
        for &(how, part) in own.uses.iter().chain(&variable.uses) {
            match how {
                Use::Part(key @ Type::Atom(_)) if fields.iter().all(|it| it.0 != key) => {
                    fields.push((key, self.variable(self.variables.find(part))));
                }
                Use::Part(Pointer::SOME_FIELD) => match self.variable(self.variables.find(part)) {
                    Type::ANY => {}
                    field => {
                        rest = self.types.union(
                            &mut field
                                .variants()
                                .iter()
                                .copied()
                                .chain([Type::EMPTY])
                                .collect::<Parts<'t>>(),
                        )
                    }
                },
                _ => {}
            }
        }
        self.types.record(Head::Struct, rest, fields)
    }
}

/// One variant of a requirement.
#[derive(Clone, Copy)]
enum Shape<'t> {
    /// With a [`Use::Variant`] and its variable, or else with any tag.
    Struct(Option<(Use<'t>, u32)>),
    EmptyStruct,
    Vector,
    Pointer,
    Process,
    Callback,
}

impl Shape<'_> {
    fn kinds(self) -> Kinds {
        match self {
            Self::Struct(_) | Self::EmptyStruct => Kinds::STRUCT,
            Self::Vector => Kinds::VECTOR,
            Self::Pointer => Kinds::POINTER,
            Self::Process => Kinds::PID,
            Self::Callback => Kinds::CALLABLE,
        }
    }
}
