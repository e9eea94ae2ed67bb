//! Writes types in the notation that `parse` reads.
//!
//! The notation leaves out what only the analysis needs: numbers, texts, lengths and the places of
//! pointers. So a printed type includes the one that it was printed from.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::signature::variable_name;
use super::{Head, Record, Signature, Target, Type, Types, Vector};
use crate::graph::Graph;
use crate::isa::Kinds;
use crate::symbol::Symbols;

/// A type that is longer than this gets a name in a signature, and is cut short elsewhere.
const LONG: usize = 110;
/// How many fields, variants and levels a type that is cut short keeps.
const BRIEF_FIELDS: usize = 6;
const BRIEF_DEPTH: usize = 2;

/// Prints types, and collects the definitions of the names that it gives to some.
#[derive(Debug)]
pub struct Printer<'a, 't> {
    types: &'a Types<'t>,
    symbols: &'a Symbols,
    /// What to call the next type that needs a name.
    hint: Option<String>,
    /// Each name by its definition, in which a NUL stands for the name itself.
    names: IndexMap<String, String, FxBuildHasher>,
    /// Where in `names` each name is.
    places: FxHashMap<String, usize>,
    /// How many names begin with each stem.
    stems: FxHashMap<String, usize>,
    /// The members of a family that hold each other, by the family and one of them.
    groups: FxHashMap<(Type<'t>, usize), Option<Rc<[usize]>>>,
    /// The name of each recursive type, by its family and its first member.
    recursive: FxHashMap<(Type<'t>, usize), String>,
    /// How many more levels to print, if the type is being cut short.
    levels_left: Option<usize>,
}

impl<'a, 't> Printer<'a, 't> {
    pub fn new(types: &'a Types<'t>, symbols: &'a Symbols) -> Self {
        Self {
            types,
            symbols,
            hint: None,
            names: IndexMap::default(),
            places: FxHashMap::default(),
            groups: FxHashMap::default(),
            stems: FxHashMap::default(),
            recursive: FxHashMap::default(),
            levels_left: None,
        }
    }

    /// Takes names for types from a function's module, as `Expr` from `Expr::eval/1`.
    pub fn name_after(&mut self, function: &str) {
        let module = function.rsplit("::").nth(1).filter(|module| module.len() > 2);
        self.hint =
            module.filter(|it| it.starts_with(|c: char| c.is_ascii_uppercase())).map(Into::into);
    }

    /// Each name that has been given, with its definition.
    pub fn into_definitions(self) -> Vec<(String, String)> {
        self.names
            .into_iter()
            .map(|(text, name)| (name.clone(), text.replace('\0', &name)))
            .collect()
    }

    /// The whole type. If it is long, its name.
    pub fn whole(&mut self, ty: Type<'t>) -> String {
        let text = self.text(ty);
        if text.len() <= LONG {
            return text;
        }
        match ty.pointer() {
            Some(pointer) => format!("pointer to {}", self.whole(pointer.view)),
            None if ty.is_union() => self.define(text, "Variant"),
            None => self.define(text, if ty.kinds() == Kinds::STRUCT { "Record" } else { "Items" }),
        }
    }

    /// The type or its name, if either is short, and otherwise its outline.
    pub fn short(&mut self, ty: Type<'t>) -> String {
        let is_light = ty.contents().weight as usize <= 2 * LONG;
        match is_light.then(|| self.text(ty)) {
            Some(text) if text.len() <= LONG => text,
            text => {
                text.and_then(|it| self.names.get(&it).cloned()).unwrap_or_else(|| self.outline(ty))
            }
        }
    }

    /// The outermost levels of a type. It uses no name, so it can stand alone in a message.
    pub fn outline(&mut self, ty: Type<'t>) -> String {
        let mut text = String::new();
        for levels in (0..=BRIEF_DEPTH).rev() {
            self.levels_left = Some(levels);
            text = self.text(ty);
            if text.len() <= LONG {
                break;
            }
        }
        self.levels_left = None;
        text
    }

    /// `(integer, text) -> nothing throws 'Tag'`
    pub fn signature(&mut self, signature: &Signature<'t>) -> String {
        let parameters: Vec<_> = signature.parameters.iter().map(|&it| self.whole(it)).collect();
        let text = format!("({}) -> {}", parameters.join(", "), self.whole(signature.result));
        let tags = signature.throws.iter().map(|tag| quoted(tag.text()));
        let tags: Vec<_> = tags.chain(signature.throws_unknown.then(|| "any".into())).collect();
        if tags.is_empty() { text } else { format!("{text} throws {}", tags.join(", ")) }
    }

    fn text(&mut self, ty: Type<'t>) -> String {
        self.alternatives(ty).join(" or ")
    }

    /// A type that follows a word such as `of`, where `or` needs brackets.
    fn nested(&mut self, ty: Type<'t>) -> String {
        match &self.alternatives(ty)[..] {
            [only] if !only.starts_with("function (") => only.clone(),
            several => format!("({})", several.join(" or ")),
        }
    }

    fn alternatives(&mut self, ty: Type<'t>) -> Vec<String> {
        let (mut plain, mut texts) = (Kinds::NONE, Vec::new());
        let is_crowded = self.levels_left.is_some() && ty.variants().len() > BRIEF_FIELDS;
        for &variant in ty.variants() {
            match (!is_crowded).then(|| self.variant(variant)).flatten() {
                Some(text) => texts.push((variant.kinds(), text)),
                None => plain |= variant.kinds(),
            }
        }
        texts.retain(|&(kinds, _)| !plain.contains(kinds));
        texts.sort();
        texts.dedup_by(|a, b| a.1 == b.1);
        if texts.len() > 1
            && ty.variants().iter().any(|it| matches!(it.head(), Some(Head::Folded(_))))
        {
            let defined = texts.iter().filter_map(|(_, text)| self.places.get(text));
            let definitions = defined.filter_map(|&at| self.names.get_index(at));
            let named: Vec<_> = definitions.flat_map(|it| it.0.split(" or ")).collect();
            texts.retain(|(_, text)| !named.contains(&text.as_str()));
        }
        let words = |kinds: Kinds| match kinds.to_string() {
            _ if kinds.is_none() => Vec::new(),
            text => text.split(" or ").map(String::from).collect(),
        };
        let mut all = words(plain - Kinds::EMPTY);
        all.iter_mut().filter(|word| *word == "pointer").for_each(|word| *word += " to any");
        all.extend(texts.into_iter().map(|(_, text)| text));
        all.extend(words(plain & Kinds::EMPTY));
        if all.is_empty() { vec!["never".into()] } else { all }
    }

    /// Gives `None` if there is nothing to say but the kind.
    fn variant(&mut self, ty: Type<'t>) -> Option<String> {
        Some(match ty {
            Type::Atom(name) => format!("atom {}", quoted(name.text())),
            Type::Bits { width, .. } => format!("bits({width})"),
            Type::Function(name) => format!("function {}", &self.symbols[name]),
            Type::Native(name) => format!("native {}", quoted(name.text())),
            Type::Variable(id, Kinds::ANY) => variable_name(id),
            Type::Node(_) => return self.compound(ty),
            _ => return None,
        })
    }

    fn compound(&mut self, ty: Type<'t>) -> Option<String> {
        if let Some(Head::Folded(member)) = ty.head()
            && self.levels_left.is_none()
            && let Some(name) = self.recursive_name(ty.parts()[0], member.into())
        {
            return Some(name);
        }
        let (ty, levels) = (self.types.unfold(ty), self.levels_left);
        if ty.pointer().is_none() {
            self.levels_left = levels.map_or(Some(None), |it| it.checked_sub(1).map(Some))?;
        }
        let text = match (ty.head()?, ty.parts()) {
            (Head::Vector, _) => ty.vector().and_then(|vector| self.vector(vector)),
            (Head::Struct, _) => ty.record().and_then(|record| self.record(record)),
            (Head::Closure(name), _) => Some(format!("closure {}", &self.symbols[name])),
            (Head::Exception, &[tag, value]) => {
                let tag = if let Type::Atom(tag) = tag {
                    format!(" {}", quoted(tag.text()))
                } else {
                    "".into()
                };
                Some(format!("exception{tag}{}", self.known_part(" with ", value)))
            }
            (Head::Pointer(Target::Expired { .. }), _) => Some("expired pointer".into()),
            (Head::Pointer(_), &[view, ..]) if !view.is_never() => {
                Some(format!("pointer to {}", self.nested(view)))
            }
            (Head::Child, &[result]) => {
                Some(format!("process{}", self.known_part(" returning ", result)))
            }
            (Head::Callback, [result, parameters @ ..]) => {
                let parameters: Vec<_> = parameters.iter().map(|&it| self.text(it)).collect();
                Some(format!("function ({}) -> {}", parameters.join(", "), self.nested(*result)))
            }
            _ => None,
        };
        self.levels_left = levels;
        text
    }

    /// A word and a part, unless nothing is known of the part.
    fn known_part(&mut self, word: &str, part: Type<'t>) -> String {
        let value = self.types.of_kinds(part, Kinds::ANY);
        if value.is_never() || value == Type::ANY {
            String::new()
        } else {
            format!("{word}{}", self.nested(value))
        }
    }

    fn vector(&mut self, vector: Vector<'t>) -> Option<String> {
        let has_positions = !vector.items.is_empty() && vector.rest == Type::ANY;
        if vector.is_tuple() || has_positions {
            let items = vector.items.iter().map(|&item| self.text(item));
            let items: Vec<_> = items.chain(has_positions.then(|| "...".into())).collect();
            return Some(format!("vector [{}]", items.join(", ")));
        }
        let element = self.known_part(" of ", self.types.join_all(vector.elements()));
        (!element.is_empty()).then(|| format!("vector{element}"))
    }

    fn record(&mut self, record: Record<'t>) -> Option<String> {
        let shown = if self.levels_left.is_some() { BRIEF_FIELDS } else { usize::MAX };
        let present = record.fields().filter(|(_, value)| !value.is_empty());
        let (mut fields, mut sorted) = (Vec::new(), Vec::from_iter(present.clone()));
        // A tag says what the other fields mean, so it comes first.
        sorted.sort_by_key(|(_, value)| value.kinds() != Kinds::ATOM);
        for (key, value) in sorted.into_iter().take(shown) {
            let Type::Atom(key) = key else { continue };
            let is_word = super::notation::is_word(key.text());
            let key = if is_word { key.text().into() } else { quoted(key.text()) };
            fields.push(format!("{key}: {}", self.text(value)));
        }
        if fields.len() < present.count() {
            fields.push("...".into());
        } else if !record.rest.is_empty() {
            fields.push(format!("...{}", self.known_part(": ", record.rest)));
        }
        (fields != ["..."]).then(|| format!("struct {{{}}}", fields.join(", ")))
    }

    /// The name of the recursive type that a member belongs to, unless it is on no cycle.
    fn recursive_name(&mut self, family: Type<'t>, member: usize) -> Option<String> {
        let group = self.groups.entry((family, member));
        let group = group.or_insert_with(|| recursive_group(family.parts(), member).map(Rc::from));
        let group = group.clone()?;
        if let Some(name) = self.recursive.get(&(family, group[0])) {
            return Some(name.clone());
        }
        let is_list = group.len() <= 2
            && group.iter().map(|&it| references(family.parts()[it]).len()).sum::<usize>() == 1;
        let (stem, known) = (self.stem(if is_list { "List" } else { "Tree" }), self.names.len());
        let name = self.new_name(&stem);
        self.recursive.insert((family, group[0]), name.clone());
        let members = group.iter().map(|&it| self.types.tie(family.parts()[it], family));
        let text = self.text(self.types.union(&mut members.collect::<Vec<_>>()));
        let text = replace_word(&text, &name, "\0");
        // Many families print alike. One that no other definition refers to takes the older name.
        if let Some(older) = self.names.get(&text).filter(|_| self.names.len() == known).cloned() {
            self.stems.entry(stem).and_modify(|count| *count -= 1);
            self.recursive.insert((family, group[0]), older.clone());
            return Some(older);
        }
        let padding = (0..)
            .map(|it| " ".repeat(it))
            .find(|it| !self.names.contains_key(&(text.clone() + it)));
        self.add_name(text + &padding.unwrap_or_default(), &name);
        Some(name)
    }

    fn define(&mut self, text: String, default: &str) -> String {
        if let Some(name) = self.names.get(&text) {
            return name.clone();
        }
        let name = self.new_name(&self.stem(default));
        self.add_name(text, &name);
        name
    }

    fn add_name(&mut self, definition: String, name: &str) {
        let (place, _) = self.names.insert_full(definition, name.into());
        self.places.insert(name.into(), place);
    }

    fn stem(&self, default: &str) -> String {
        self.hint.clone().unwrap_or_else(|| default.into())
    }

    fn new_name(&mut self, stem: &str) -> String {
        let count = self.stems.entry(stem.into()).or_default();
        *count += 1;
        if *count == 1 { stem.into() } else { format!("{stem}_{count}") }
    }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.escape_debug()).replace("\\\"", "\"")
}

fn replace_word(text: &str, word: &str, with: &str) -> String {
    let is_separator = |c: char| !c.is_alphanumeric() && !"_'".contains(c);
    let pieces = text.split_inclusive(is_separator).map(|piece| match piece.strip_prefix(word) {
        Some(rest) if rest.chars().all(|c| is_separator(c) && c != ':') => format!("{with}{rest}"),
        _ => piece.into(),
    });
    pieces.collect()
}

/// For each place within a member that holds members, which ones it holds.
fn references(member: Type<'_>) -> Vec<Vec<usize>> {
    let (mut places, mut pending) = (Vec::new(), member.parts().to_vec());
    while let Some(part) = pending.pop() {
        let mut held = Vec::new();
        for variant in part.variants() {
            match *variant {
                Type::Member(member, _) => held.push(member.into()),
                other => pending.extend(other.parts()),
            }
        }
        places.extend((!held.is_empty()).then_some(held));
    }
    places
}

/// The members that can stand where this one does, if they can hold each other.
fn recursive_group(members: &[Type<'_>], member: usize) -> Option<Vec<usize>> {
    let places: Vec<_> = members.iter().map(|&member| references(member)).collect();
    let mut group = vec![member];
    while let Some(&neighbour) = (places.iter().flatten())
        .filter(|place| place.iter().any(|it| group.contains(it)))
        .flatten()
        .find(|it| !group.contains(it))
    {
        group.push(neighbour);
    }
    group.sort_unstable();
    let mut holds = Graph::default();
    places.iter().for_each(|places| holds.push(places.iter().flatten().map(|&it| it as u32)));
    let within = holds.reachable(group.iter().flat_map(|&it| holds.successors(it as u32)).copied());
    group.iter().any(|&it| within[it]).then_some(group)
}
