//! Turns declarations into types: resolves their names, and ties the recursive ones.

use rustc_hash::{FxHashMap, FxHashSet};

use super::notation::{self, Expected, Expr, GROUPS};
use super::signature::variable_id;
use super::{Head, Interval, Parts, Signature, Type, Types};
use crate::isa::Kinds;
use crate::limits;
use crate::symbol::Symbols;

/// What is wrong with a declaration.
#[derive(Clone, Debug)]
pub struct Mistake<'s> {
    /// The part of the declaration's text that is wrong.
    pub text: &'s str,
    pub message: String,
    /// What could stand there instead.
    pub candidates: Vec<String>,
}

impl<'s> Mistake<'s> {
    fn new(text: &'s str, message: String) -> Self {
        Self { text, message, candidates: Vec::new() }
    }
}

impl<'s> From<Expected<'s>> for Mistake<'s> {
    fn from(Expected { rest, what }: Expected<'s>) -> Self {
        let rest = rest.trim_start();
        let text = rest.split(' ').next().unwrap_or(rest);
        let candidates =
            ["or", "of", "to", "throws", "with", "returning", "->"].map(Into::into).into();
        Self { text, message: format!("expected {what}"), candidates }
    }
}

/// The named types of a program.
///
/// Each belongs to a file. A name means the file's own type or, if it has none, that of any other.
#[derive(Debug, Default)]
pub struct Definitions<'s> {
    all: Vec<Definition<'s>>,
    by_name: FxHashMap<&'s str, Vec<usize>>,
}

#[derive(Debug)]
struct Definition<'s> {
    name: &'s str,
    file: u32,
    expr: Expr<'s>,
}

type Result<'s, T> = std::result::Result<T, Mistake<'s>>;

impl<'s> Definitions<'s> {
    /// Adds `Name = TYPE`.
    pub fn define(&mut self, text: &'s str, file: u32) -> Result<'s, ()> {
        let (name, expr) = notation::definition(text)?;
        if self.find(name, file).is_some_and(|it| self.all[it].file == file) {
            return Err(Mistake::new(name, format!("the type `{name}` is defined twice")));
        }
        self.by_name.entry(name).or_default().push(self.all.len());
        self.all.push(Definition { name, file, expr });
        Ok(())
    }

    /// The mistakes in the definitions themselves.
    pub fn mistakes(&self, types: &Types<'_>, symbols: &Symbols) -> Vec<Mistake<'s>> {
        let check =
            |it: &Definition<'s>| self.resolve(&Expr::Name(it.name), it.file, types, symbols);
        self.all.iter().filter_map(|definition| check(definition).err()).collect()
    }

    /// Reads `(A, B) -> C throws 'Tag'`.
    pub fn signature<'t>(
        &self,
        text: &'s str,
        file: u32,
        types: &Types<'t>,
        symbols: &Symbols,
    ) -> Result<'s, Signature<'t>> {
        let spec = notation::spec(text)?;
        let resolve = |expr| self.resolve(expr, file, types, symbols);
        let mut throws: Vec<_> = spec.throws.iter().flatten().map(|tag| types.name(tag)).collect();
        throws.sort_by_key(|tag| tag.text());
        throws.dedup();
        Ok(Signature {
            parameters: spec.parameters.iter().map(resolve).collect::<Result<'s, _>>()?,
            result: resolve(&spec.result)?,
            throws,
            throws_unknown: spec.throws.contains(&None),
        })
    }

    fn resolve<'t>(
        &self,
        expr: &Expr<'s>,
        file: u32,
        types: &Types<'t>,
        symbols: &Symbols,
    ) -> Result<'s, Type<'t>> {
        let mut resolver = Resolver {
            definitions: self,
            types,
            symbols,
            named: FxHashMap::default(),
            open: Vec::new(),
            members: Vec::new(),
            pending: Vec::new(),
        };
        let ty = resolver.expr(expr, file)?;
        while let Some((member, expr, file)) = resolver.pending.pop() {
            resolver.members[member] = resolver.expr(expr, file)?;
        }
        Ok(types.tie(ty, types.node(Head::Family, &resolver.members)))
    }

    fn find(&self, name: &str, file: u32) -> Option<usize> {
        let found = self.by_name.get(name)?;
        found.iter().rfind(|&&it| self.all[it].file == file).or(found.first()).copied()
    }

    fn is_recursive(&self, definition: usize) -> bool {
        let Definition { file, ref expr, .. } = self.all[definition];
        let (mut pending, mut seen) = (vec![(expr, file)], FxHashSet::default());
        while let Some((expr, file)) = pending.pop() {
            if let Expr::Name(name) = expr
                && let Some(named) = self.find(name, file).filter(|&named| seen.insert(named))
            {
                pending.push((&self.all[named].expr, self.all[named].file));
            }
            pending.extend(parts(expr).into_iter().map(|part| (part, file)));
        }
        seen.contains(&definition)
    }
}

fn parts<'a, 's>(expr: &'a Expr<'s>) -> Vec<&'a Expr<'s>> {
    match expr {
        Expr::List(part) | Expr::Pointer(part) | Expr::Process(part) => vec![part],
        Expr::Tuple { items, .. } | Expr::Or(items) => items.iter().collect(),
        Expr::Struct { fields, rest } => {
            fields.iter().map(|it| &it.1).chain(rest.as_deref()).collect()
        }
        Expr::Callback { parameters, result } => parameters.iter().chain([&**result]).collect(),
        Expr::Exception { value, .. } => value.as_deref().into_iter().collect(),
        _ => Vec::new(),
    }
}

struct Resolver<'a, 's, 't> {
    definitions: &'a Definitions<'s>,
    types: &'a Types<'t>,
    symbols: &'a Symbols,
    /// What each definition stands for.
    named: FxHashMap<usize, Type<'t>>,
    /// The definitions that are being resolved, one within the other.
    open: Vec<usize>,
    /// The family of the recursive types: each compound that is directly a variant of one.
    members: Vec<Type<'t>>,
    pending: Vec<(usize, &'a Expr<'s>, u32)>,
}

impl<'a, 's, 't> Resolver<'a, 's, 't> {
    fn expr(&mut self, expr: &'a Expr<'s>, file: u32) -> Result<'s, Type<'t>> {
        let types = self.types;
        let inner = parts(expr).into_iter().map(|part| self.expr(part, file));
        let mut inner = inner.collect::<Result<'s, Parts<'t>>>()?;
        Ok(match expr {
            Expr::Kinds(kinds) => Type::Any(*kinds),
            Expr::Atom(text) => types.atom(text),
            Expr::Bits(width) => Type::Bits { width: *width, is_all_ones: false },
            Expr::Native(name) => Type::Native(types.name(name)),
            Expr::List(_) => types.list(inner[0]),
            Expr::Tuple { is_open: false, .. } => types.tuple(&inner),
            Expr::Tuple { .. } => {
                types.vector(&inner, Type::ANY, Interval::at_least(inner.len() as i64).into())
            }
            Expr::Struct { fields, rest } => {
                let rest = rest.as_ref().and_then(|_| inner.pop()).unwrap_or(Type::NEVER);
                let rest =
                    if rest == Type::ANY { Type::UNKNOWN } else { types.join(rest, Type::EMPTY) };
                let fields: FxHashMap<_, _> =
                    fields.iter().map(|it| types.atom(&it.0)).zip(inner).collect();
                types.record(Head::Struct, rest, fields)
            }
            Expr::Pointer(_) => types.pointer_to(inner[0]),
            Expr::ExpiredPointer => types.expired(u32::MAX, false),
            Expr::Function(name) | Expr::Closure(name) => {
                let unknown = || Mistake::new(name, format!("there is no function `{name}`"));
                let name = self.symbols.get(name).ok_or_else(unknown)?;
                match expr {
                    Expr::Function(_) => Type::Function(name),
                    _ => types.record(Head::Closure(name), Type::UNKNOWN, []),
                }
            }
            Expr::Callback { .. } => {
                inner.rotate_right(1);
                types.node(Head::Callback, &inner)
            }
            Expr::Exception { tag, .. } => {
                let tag = tag.as_ref().map_or(Type::Any(Kinds::ATOM), |tag| types.atom(tag));
                types.exception(tag, inner.pop().unwrap_or(Type::UNKNOWN))
            }
            Expr::Process(_) => types.node(Head::Child, &inner),
            Expr::Name(name) => self.name(name, file)?,
            Expr::Or(_) => self.union(inner),
        })
    }

    /// Structs stay as they are written, since one with a tag can ask for more than one without.
    fn union(&self, alternatives: Parts<'t>) -> Type<'t> {
        let variants = alternatives.iter().flat_map(|it| it.variants()).copied();
        let (mut structs, others): (Vec<_>, Vec<_>) =
            variants.partition(|it| it.head() == Some(Head::Struct));
        let mut seen = FxHashSet::default();
        structs.retain(|&it| seen.insert(it));
        structs.extend_from_slice(self.types.join_all(others).variants());
        self.types.union(&mut structs)
    }

    fn name(&mut self, name: &'s str, file: u32) -> Result<'s, Type<'t>> {
        let definitions = self.definitions;
        let Some(found) = definitions.find(name, file) else {
            return variable_id(name).map(|id| Type::Variable(id, Kinds::ANY)).ok_or_else(|| {
                let kinds = Kinds::ALL.iter().map(|kind| kind.to_string());
                let words = definitions.by_name.keys().copied().chain(GROUPS.map(|it| it.0));
                let candidates = kinds.chain(words.map(String::from)).collect();
                Mistake { text: name, message: format!("there is no type `{name}`"), candidates }
            });
        };
        if let Some(&known) = self.named.get(&found) {
            return Ok(known);
        }
        if self.open.contains(&found) {
            let message = format!("`{name}` can refer to itself only within a struct or a vector");
            return Err(Mistake::new(name, message));
        }
        let too_large = || Mistake::new(name, format!("the type `{name}` is too large"));
        if self.open.len() >= limits::DEPTH.into() {
            return Err(too_large());
        }
        self.open.push(found);
        let Definition { file, expr, .. } = &definitions.all[found];
        let ty = if definitions.is_recursive(found) {
            self.recursive(expr, *file)
        } else {
            self.expr(expr, *file)
        }?;
        self.open.pop();
        if ty.contents().weight > limits::WEIGHT || self.members.len() > limits::VARIANTS {
            return Err(too_large());
        }
        self.named.insert(found, ty);
        Ok(ty)
    }

    /// Puts off each compound as a member of the family, so that it can refer to the whole.
    fn recursive(&mut self, expr: &'a Expr<'s>, file: u32) -> Result<'s, Type<'t>> {
        let kinds = match expr {
            Expr::Or(variants) => {
                let variants = variants.iter().map(|variant| self.recursive(variant, file));
                let variants = variants.collect::<Result<'s, Parts<'t>>>()?;
                return Ok(self.union(variants));
            }
            Expr::List(_) | Expr::Tuple { .. } => Kinds::VECTOR,
            Expr::Struct { .. } => Kinds::STRUCT,
            Expr::Pointer(_) => Kinds::POINTER,
            Expr::Callback { .. } => Kinds::CALLABLE,
            Expr::Exception { .. } => Kinds::EXCEPTION,
            Expr::Process(_) => Kinds::PID,
            _ => return self.expr(expr, file),
        };
        self.pending.push((self.members.len(), expr, file));
        self.members.push(Type::NEVER);
        Ok(Type::Member(self.members.len() as u8 - 1, kinds))
    }
}
