//! Matches values against the types in a signature.

use rustc_hash::FxHashMap;

use super::calls::name_of;
use crate::analysis::domain::{Use, Variables};
use crate::analysis::signatures::Signatures;
use crate::isa::Kinds;
use crate::types::{
    Contents, Head, Parts, Pointer, Record, Signature, Target, Type, Types, Vector,
};

/// Whether a value has a declared type. What is unknown of it counts as fitting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    /// Some of the things that it may be do.
    Partly,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

pub struct Matcher<'a, 't> {
    types: &'a Types<'t>,
    /// The caller's unknown inputs, which take on the requirements that they are matched against.
    variables: &'a mut Variables<'t>,
    /// What each of the signature's type variables stands for.
    bindings: FxHashMap<u32, Type<'t>>,
    /// The declared callbacks, each with the value that was given for it.
    callbacks: Vec<(Type<'t>, Type<'t>)>,
    /// The recursive types that are being matched, each with its value.
    open: Vec<(Type<'t>, Type<'t>)>,
}

impl<'a, 't> Matcher<'a, 't> {
    pub fn new(types: &'a Types<'t>, variables: &'a mut Variables<'t>) -> Self {
        Self {
            types,
            variables,
            bindings: FxHashMap::default(),
            callbacks: Vec::new(),
            open: Vec::new(),
        }
    }

    /// The result of a function for some arguments.
    pub fn apply(
        &mut self,
        signatures: &Signatures<'t>,
        signature: &Signature<'t>,
        arguments: &[Type<'t>],
    ) -> Type<'t> {
        for (&declared, &argument) in signature.parameters.iter().zip(arguments) {
            self.fit(declared, argument);
        }
        for (declared, callback) in std::mem::take(&mut self.callbacks) {
            let arguments: Parts<'t> =
                declared.parts()[1..].iter().map(|&it| self.substitute(it)).collect();
            let result = match (callback, name_of(callback).and_then(|name| signatures.get(name))) {
                (Type::Variable(id, _), _) => {
                    self.variables.get_mut(id).calls.push(arguments.to_vec());
                    Type::Variable(self.variables.take(id, Use::Result, None), Kinds::ANY)
                }
                (_, Some(known)) => Matcher::new(self.types, self.variables).apply(
                    &Signatures::default(),
                    &known.signature,
                    &arguments,
                ),
                _ if callback.head() == Some(Head::Callback) => callback.parts()[0],
                _ => Type::ANY,
            };
            self.fit(declared.parts()[0], result);
        }
        self.substitute(signature.result)
    }

    /// The result of a function's call of itself. Its parameters are still type variables.
    pub fn recurse(&mut self, signature: &Signature<'t>, arguments: &[Type<'t>]) -> Type<'t> {
        for (&parameter, &argument) in signature.parameters.iter().zip(arguments) {
            if let Type::Variable(id, _) = parameter {
                self.identify(id, argument);
            }
        }
        signature.result
    }

    /// Notes that a value is passed where an unknown input was.
    fn identify(&mut self, id: u32, value: Type<'t>) {
        for &variant in value.variants() {
            let (how, part) = match (variant, variant.record(), variant.vector(), variant.pointer())
            {
                (Type::Variable(other, _), ..)
                | (_, Some(Record { rest: Type::Variable(other, _), .. }), ..) => {
                    self.variables.unify(id, other);
                    continue;
                }
                (_, _, Some(vector), _) => (Use::Part(Pointer::SOME_ELEMENT), vector.rest),
                (.., Some(pointer)) => (Use::Target, pointer.view),
                _ => continue,
            };
            if part.contents().has(Contents::VARIABLE) {
                let inner = self.variables.take(id, how, None);
                self.identify(inner, part);
            }
        }
    }

    /// A declared type with each of its variables replaced. One that is not bound is unknown.
    pub fn substitute(&self, declared: Type<'t>) -> Type<'t> {
        match declared {
            Type::Variable(id, kinds) => {
                self.bindings.get(&id).copied().unwrap_or(Type::Any(kinds))
            }
            _ if !declared.contents().has(Contents::VARIABLE) => declared,
            _ => self.types.map_parts(declared, |part| self.substitute(part)),
        }
    }

    pub fn fit(&mut self, declared: Type<'t>, value: Type<'t>) -> Fit {
        match (declared, value) {
            _ if value.is_never() => Fit::Yes,
            _ if !declared.kinds().intersects(value.kinds()) => Fit::No,
            (_, _) if value.is_union() => {
                let fits: Vec<_> = value.parts().iter().map(|&it| self.fit(declared, it)).collect();
                if fits.iter().all(|&fit| fit == fits[0]) { fits[0] } else { Fit::Partly }
            }
            (Type::Variable(id, kinds), _) => {
                let bound = match value {
                    Type::Variable(own, own_kinds) => {
                        self.variables.demand(own, kinds);
                        Type::Variable(own, own_kinds & kinds)
                    }
                    // A variable with a bound stands for what arithmetic makes of the value.
                    _ if kinds != Kinds::ANY => Type::Any(value.kinds() & kinds),
                    _ => forget_values(self.types, self.types.of_kinds(value, kinds)),
                };
                let known = self.bindings.entry(id).or_insert(Type::NEVER);
                *known = self.types.join(*known, bound);
                Fit::Yes
            }
            (_, Type::Variable(id, _)) => {
                self.require(declared, id);
                Fit::Yes
            }
            (_, Type::Any(_)) => {
                self.bind_unknown(declared);
                (declared.variants().iter().any(|it| it.kinds().intersects(value.kinds()))).into()
            }
            _ if declared.is_union() => {
                // A value whose tag is not known yet is asked for what any variant needs.
                if let Some(Record { rest: Type::Variable(id, _), .. }) = value.record() {
                    self.require(declared, id);
                    return Fit::Yes;
                }
                self.best_fit(declared.parts(), value)
            }
            _ if is_folded(declared) || is_folded(value) => {
                if self.open.contains(&(declared, value)) {
                    return Fit::Yes;
                }
                self.open.push((declared, value));
                let fit = self.fit(self.types.unfold(declared), self.types.unfold(value));
                self.open.truncate(self.open.len() - usize::from(fit != Fit::Yes));
                fit
            }
            _ => self.fit_variant(declared, value),
        }
    }

    fn best_fit(&mut self, variants: &[Type<'t>], value: Type<'t>) -> Fit {
        // A variant that names the value's tag speaks for it, though a vaguer one might fit too.
        let tags = |ty: Type<'t>| {
            self.types
                .unfold(ty)
                .record()
                .into_iter()
                .flat_map(Record::fields)
                .filter(|it| matches!(it.1, Type::Atom(_)))
        };
        let names_tag =
            |variant: &Type<'t>| tags(*variant).any(|tag| tags(value).any(|own| own == tag));
        let named: Parts<'t> = variants.iter().copied().filter(names_tag).collect();
        let is_untagged = |variant: &Type<'t>| {
            let record = self.types.unfold(*variant).record();
            tags(value).all(|(key, _)| record.is_some_and(|it| it.listed(key).is_none()))
        };
        let untagged = variants.iter().copied().filter(is_untagged);
        let named: Parts<'t> = match named.is_empty() {
            true => variants.into(),
            false => named.into_iter().chain(untagged).collect(),
        };
        let mut best = Fit::No;
        for variant in named {
            let bindings = self.bindings.clone();
            let fit = self.fit(variant, value);
            if fit == Fit::No {
                self.bindings = bindings;
            }
            best = best.max(fit);
        }
        best
    }

    fn all(&mut self, pairs: impl IntoIterator<Item = (Type<'t>, Type<'t>)>) -> Fit {
        let mut worst = Fit::Yes;
        for (declared, value) in pairs {
            worst = worst.min(self.fit(declared, value));
            if worst == Fit::No {
                break;
            }
        }
        worst
    }

    fn fit_variant(&mut self, declared: Type<'t>, value: Type<'t>) -> Fit {
        if let Some((declared, value)) = declared.record().zip(value.record()) {
            return self.fit_record(declared, value);
        }
        if let Some((declared, value)) = declared.vector().zip(value.vector()) {
            return self.fit_vector(declared, value);
        }
        match (declared, declared.head(), value.head()) {
            (_, Some(Head::Callback), _) => {
                self.callbacks.push((declared, value));
                Fit::Yes
            }
            (_, Some(Head::Pointer(wanted)), Some(Head::Pointer(Target::Expired { .. }))) => {
                matches!(wanted, Target::Expired { .. }).into()
            }
            (_, Some(Head::Pointer(Target::Expired { .. })), _) => Fit::Yes,
            (_, Some(Head::Pointer(_)), Some(Head::Pointer(_))) => {
                self.fit(declared.parts()[0], value.parts()[0])
            }
            (_, Some(head @ (Head::Exception | Head::Child)), found) if found == Some(head) => {
                self.all(declared.parts().iter().copied().zip(value.parts().iter().copied()))
            }
            (Type::Atom(_), _, Some(Head::Except(_))) => {
                self.types.includes(value, declared).into()
            }
            (Type::Bits { width, .. }, ..) => {
                matches!(value, Type::Bits { width: found, .. } if found == width).into()
            }
            (Type::Atom(_) | Type::Function(_) | Type::Native(_), _, None) => {
                (declared == value).into()
            }
            _ => {
                self.bind_unknown(declared);
                Fit::Yes
            }
        }
    }

    /// A struct can have more fields than are declared, unless it is declared to have none.
    fn fit_record(&mut self, declared: Record<'t>, value: Record<'t>) -> Fit {
        if declared.head != value.head {
            return Fit::No;
        }
        let mut pairs = Vec::new();
        for (key, wanted, found) in declared.zip(value) {
            match found {
                _ if declared.head != Head::Struct => {}
                _ if declared.listed(key).is_none()
                    && wanted.is_empty()
                    && declared.fields().len() > 0 => {}
                Type::Variable(id, Kinds::ALL) => {
                    pairs.push((
                        wanted,
                        Type::Variable(self.variables.take(id, Use::Part(key), None), Kinds::ANY),
                    ));
                }
                _ => pairs.push((wanted, found)),
            }
        }
        // Tags go first, so that a variant which does not fit asks nothing of the other fields.
        pairs.sort_by_key(|(wanted, _)| !wanted.is_constant());
        self.all(pairs)
    }

    fn fit_vector(&mut self, declared: Vector<'t>, value: Vector<'t>) -> Fit {
        let lengths = declared.length.interval().zip(value.length.interval());
        if lengths.is_some_and(|(wanted, found)| wanted.meet(found).is_empty()) {
            return Fit::No;
        }
        let listed = (0..declared.items.len().max(value.items.len()))
            .map(|at| (declared.item(at), value.item(at)));
        let rest = if declared.is_exact() { Fit::Yes } else { self.fit(declared.rest, value.rest) };
        let can_be_absent =
            value.length.interval().is_none_or(|it| it.low <= value.items.len() as i64);
        self.all(listed).min(if can_be_absent { rest.max(Fit::Partly) } else { rest })
    }

    fn bind_unknown(&mut self, declared: Type<'t>) {
        match declared {
            Type::Variable(id, kinds) => _ = self.bindings.insert(id, Type::Any(kinds)),
            _ if declared.contents().has(Contents::VARIABLE) => {
                declared.parts().iter().for_each(|&part| self.bind_unknown(part));
            }
            _ => {}
        }
    }

    /// Makes an unknown input require what a declared type does.
    fn require(&mut self, declared: Type<'t>, id: u32) {
        let variable = |id| Type::Variable(id, Kinds::ANY);
        if declared.variants().iter().any(|&it| is_folded(it))
            && let Some(&(_, Type::Variable(outer, _))) =
                self.open.iter().find(|it| it.0 == declared && matches!(it.1, Type::Variable(..)))
        {
            return self.variables.unify(outer, id);
        }
        self.open.push((declared, variable(id)));
        self.variables.demand(id, declared.kinds() - Kinds::EMPTY);
        let is_choice =
            declared.variants().iter().filter(|it| it.kinds() == Kinds::STRUCT).count() > 1;
        for variant in declared.variants().iter().map(|&it| self.types.unfold(it)) {
            let mut uses = Vec::new();
            let mut whole = id;
            match (variant.record(), variant.vector(), variant.pointer()) {
                (Some(record), ..) if record.head == Head::Struct => {
                    self.variables.get_mut(id).is_tested |=
                        record.fields().len() == 0 && record.rest.is_empty();
                    let tag = record.fields().find(|it| is_choice && it.1.kinds() == Kinds::ATOM);
                    if let Some((key, tag)) = tag {
                        let part = self.variables.take(id, Use::Part(key), None);
                        self.variables.demand(part, Kinds::ATOM);
                        whole = self.variables.take(
                            id,
                            Use::Variant { key, tag: Some(tag).filter(|it| it.is_constant()) },
                            None,
                        );
                    }
                    let fields = record
                        .fields()
                        .filter(|it| Some(*it) != tag && !it.1.kinds().intersects(Kinds::EMPTY));
                    uses.extend(fields.map(|(key, field)| (Use::Part(key), field)));
                }
                (_, Some(vector), _) => {
                    whole = self.variables.take(id, Use::Part(Pointer::SOME_ELEMENT), None);
                    self.fit(vector.rest, variable(whole));
                    uses.extend(
                        (0..)
                            .zip(vector.items)
                            .map(|(at, &item)| (Use::Part(Type::Integer(at)), item)),
                    );
                }
                (.., Some(pointer)) => uses.push((Use::Target, pointer.view)),
                _ if variant.head() == Some(Head::Callback) => {
                    self.callbacks.push((variant, variable(id)))
                }
                _ if matches!(variant, Type::Variable(..)) => _ = self.fit(variant, variable(id)),
                _ => {}
            }
            for (how, part) in uses {
                let inner = self.variables.take(whole, how, None);
                self.fit(part, variable(inner));
            }
        }
        self.open.pop();
    }
}

fn is_folded(ty: Type<'_>) -> bool {
    matches!(ty.head(), Some(Head::Folded(_)))
}

/// A type variable stands for a type, so a function may give any other value of it.
fn forget_values<'t>(types: &Types<'t>, ty: Type<'t>) -> Type<'t> {
    match (ty, ty.record(), ty.vector()) {
        (
            Type::Integer(_)
            | Type::Range(_)
            | Type::Float(_)
            | Type::Boolean(_)
            | Type::Text(_)
            | Type::String(_),
            ..,
        ) => Type::Any(ty.kinds()),
        (_, Some(record), _) => types.map_fields(record, |part| forget_values(types, part)),
        (_, _, Some(vector)) if vector.is_tuple() => {
            types.map_elements(vector, |part| forget_values(types, part))
        }
        (_, _, Some(vector)) => {
            let element = types.join_all(vector.elements().map(|part| forget_values(types, part)));
            types.list(if element.is_never() { Type::ANY } else { element })
        }
        _ if ty.is_union() || ty.pointer().is_some() => {
            types.map_parts(ty, |part| forget_values(types, part))
        }
        _ => ty,
    }
}
