//! Places, and keeping the pointers, references and guards that name them up to date.

use std::sync::Arc;

use super::{Assumption, Detail, Expiry, Fact, Guard, Pointer, Type};
use crate::symbol::Symbol;

/// A cell of the analyser's state, which usually stands for a register.
pub(crate) type Slot = u32;

/// An instruction, numbered across the whole module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site(pub u32);

/// A step into a value: a field's atom, an element's index or a closure's register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(pub u32);

impl Key {
    /// An element whose index we do not know.
    pub const SOME_ELEMENT: Self = Self(u32::MAX - 1);
    /// Fills the unused end of a path.
    const END: Self = Self(u32::MAX);

    /// The atom of a field.
    pub fn atom(self) -> Symbol {
        Symbol::from_index(self.0)
    }
}

impl From<Symbol> for Key {
    fn from(symbol: Symbol) -> Self {
        Self(symbol.index() as u32)
    }
}

/// Where a value lies: in a slot, or a few steps inside the value there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub slot: Slot,
    path: [Key; 3],
}

impl Place {
    pub const fn of(slot: Slot) -> Self {
        Self { slot, path: [Key::END; 3] }
    }

    #[inline]
    pub fn is_whole_slot(&self) -> bool {
        self.path[0] == Key::END
    }

    pub fn path(&self) -> &[Key] {
        &self.path[..self.path.iter().take_while(|&&key| key != Key::END).count()]
    }

    /// The place that `steps` lead to from this one, unless that is too deep to name.
    pub fn extended(mut self, steps: &[Key]) -> Option<Self> {
        let length = self.path().len();
        self.path.get_mut(length..length + steps.len())?.copy_from_slice(steps);
        Some(self)
    }

    /// The steps that lead here from `outer`, if this place is or lies within it.
    pub fn within(&self, outer: &Self) -> Option<&[Key]> {
        self.path().strip_prefix(outer.path()).filter(|_| self.slot == outer.slot)
    }

    /// Whether this place may be or lie within `outer`, given that some indexes are unknown.
    pub fn may_be_within(&self, outer: &Self) -> bool {
        let may_match =
            |(a, b): (&Key, &Key)| a == b || *a == Key::SOME_ELEMENT || *b == Key::SOME_ELEMENT;
        self.slot == outer.slot
            && self.path().len() >= outer.path().len()
            && self.path().iter().zip(outer.path()).all(may_match)
    }

    /// Whether it names one value, and not just some element.
    pub fn is_exact(&self) -> bool {
        !self.path.contains(&Key::SOME_ELEMENT)
    }
}

/// What an instruction did to the value at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Untouched,
    /// It was changed in place.
    Changed,
    Moved(Place),
    /// Only the numbering of slots changed.
    Renamed(Place),
    /// Another value took its place, which references now see.
    Replaced(Site),
    Destroyed(Site),
    /// We no longer know where it is, or whether it exists.
    Lost,
}

impl Fate {
    /// A move to `rest` steps inside `place`.
    pub fn moved_into(place: Option<Place>, rest: &[Key]) -> Self {
        place.and_then(|place| place.extended(rest)).map_or(Self::Lost, Self::Moved)
    }
}

impl Type {
    /// Applies `change` to each pointer, reference, guard and name within the type. Returns `None`
    /// if it changed none.
    pub(crate) fn map_links(&self, change: &mut impl FnMut(&Self) -> Option<Self>) -> Option<Self> {
        match self.detail {
            _ if !self.has_links => None,
            _ if self.detail.is_link() => change(self),
            _ => {
                let mut changed = false;
                let detail = self.detail.map_parts(|part| {
                    part.map_links(change)
                        .inspect(|_| changed = true)
                        .unwrap_or_else(|| part.clone())
                });
                changed.then(|| self.with_detail(detail))
            }
        }
    }

    /// Visits every place that the type names.
    pub(crate) fn for_each_link(&self, visit: &mut impl FnMut(&Place)) {
        match &self.detail {
            _ if !self.has_links => {}
            Detail::Pointer(pointer) => pointer.targets.iter().for_each(visit),
            Detail::Shared(owner) => owner.as_deref().into_iter().for_each(visit),
            Detail::Guard(guard) => guard
                .if_true
                .iter()
                .chain(&guard.if_false)
                .filter_map(|assumed| assumed.fact.place())
                .for_each(|place| visit(&place)),
            detail => detail.for_each_part(|part| part.for_each_link(visit)),
        }
    }

    /// Brings the type's links up to date. Returns `None` if none was affected.
    pub(crate) fn relinked(&self, fate: &impl Fn(&Place) -> Fate) -> Option<Self> {
        let mut affected = false;
        self.for_each_link(&mut |place| affected = affected || fate(place) != Fate::Untouched);
        self.map_links(&mut |link| match &link.detail {
            _ if !affected => None,
            Detail::Pointer(pointer) => Some(link.with_pointer(pointer.relinked(fate))),
            Detail::Shared(Some(owner)) => match fate(owner) {
                Fate::Untouched | Fate::Changed | Fate::Replaced(_) => None,
                Fate::Moved(place) | Fate::Renamed(place) => {
                    Some(link.with_detail(Detail::Shared(Some(Arc::new(place)))))
                }
                Fate::Destroyed(_) | Fate::Lost => Some(link.with_detail(Detail::Shared(None))),
            },
            Detail::Guard(guard) => Some(link.with_guard(guard.filtered(|it| it.relinked(fate)))),
            _ => None,
        })
    }

    /// Like [`Self::relinked`], in place.
    #[inline]
    pub(crate) fn relink(&mut self, fate: &impl Fn(&Place) -> Fate) {
        if self.has_links
            && let Some(relinked) = self.relinked(fate)
        {
            *self = relinked;
        }
    }

    /// The type as another process sees it, with every pointer within it useless.
    #[must_use]
    pub(crate) fn exported(&self, expiry: Expiry) -> Self {
        match self.detail.map_parts(|part| part.exported(expiry)) {
            Detail::Pointer(pointer) => self.with_pointer(Pointer {
                pointee: pointer.pointee.clone(),
                targets: Vec::new(),
                untracked: false,
                expired: Some(expiry),
            }),
            Detail::Shared(_) | Detail::Guard(_) | Detail::Named(_) => self.outline(),
            Detail::Process(mut process) => {
                Arc::make_mut(&mut process).is_self = false;
                self.with_detail(Detail::Process(process))
            }
            detail => self.with_detail(detail),
        }
    }

    /// The type without its links to the slots of a state that it is leaving.
    #[must_use]
    pub(crate) fn unlinked(&self) -> Self {
        self.relinked(&|_| Fate::Lost).unwrap_or_else(|| self.clone())
    }

    #[must_use]
    pub(crate) fn with_guard(&self, guard: Guard) -> Self {
        let says_nothing = guard.if_true.is_empty() && guard.if_false.is_empty();
        self.with_detail(if says_nothing { Detail::None } else { Detail::Guard(Arc::new(guard)) })
    }
}

impl Pointer {
    fn relinked(&self, fate: &impl Fn(&Place) -> Fate) -> Self {
        let mut new = Self { pointee: self.pointee.clone(), targets: Vec::new(), ..*self };
        for target in &self.targets {
            match fate(target) {
                Fate::Untouched | Fate::Changed => new.targets.push(*target),
                Fate::Moved(place) | Fate::Renamed(place) => new.targets.push(place),
                Fate::Replaced(site) | Fate::Destroyed(site) => {
                    new.expired = Some(Expiry { site, foreign: false })
                }
                Fate::Lost => new.untracked = true,
            }
        }
        new.targets.sort_unstable();
        new.targets.dedup();
        new
    }
}

impl Assumption {
    fn relinked(mut self, fate: &impl Fn(&Place) -> Fate) -> Option<Self> {
        let is_about_value = matches!(self.fact, Fact::True(_));
        let Some(place) = self.fact.place_mut() else { return Some(self) };
        match fate(place) {
            Fate::Untouched => {}
            Fate::Changed if !is_about_value => {}
            Fate::Renamed(renamed) => *place = renamed,
            _ => return None,
        }
        Some(self)
    }
}

impl Guard {
    pub fn filtered(&self, keep: impl Fn(Assumption) -> Option<Assumption>) -> Self {
        let filter =
            |assumptions: &[Assumption]| assumptions.iter().copied().filter_map(&keep).collect();
        Self { if_true: filter(&self.if_true), if_false: filter(&self.if_false) }
    }
}
