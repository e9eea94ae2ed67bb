//! What instructions report as they are analysed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cfg::NodeId;
use super::domain::{Path, ProcessId};
use super::fault::{Fault, Tags};
use super::program::Site;
use crate::types::{Type, Types};

/// What happened in one function, in one context.
#[derive(Debug, Default)]
pub struct Events<'t> {
    pub faults: Vec<Fault<'t>>,
    pub joins: Vec<(Crossing, ProcessId)>,
    /// A hash of each state that has got a message, with that message.
    pub receipts: FxHashSet<u64>,
    /// Whether any path has ended, other than by an exception that nothing foretells.
    pub has_ended: bool,
    /// Whether one that rests on a guess has. Any other guess may then be the wrong one.
    pub has_ended_guess: bool,
    /// The same, of the paths that end in a way that callers do not see.
    pub has_lost: bool,
    pub has_lost_guess: bool,
}

impl Events<'_> {
    pub fn end(&mut self, path: Path) {
        self.has_ended = true;
        self.has_ended_guess |= path.certainty.is_guess();
    }

    /// Notes a path that ends without leaving the function.
    pub fn lose(&mut self, path: Path) {
        self.end(path);
        self.has_lost = true;
        self.has_lost_guess |= path.certainty.is_guess();
    }
}

/// A path's way into another function, from which exceptions can come back.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub node: NodeId,
    pub path: Path,
    /// The tags that are handled here.
    pub catches: Tags,
}

/// For each instruction, whether any state has reached it and whether any has got past it.
#[derive(Clone, Debug)]
pub struct Coverage(Vec<u8>);

impl Coverage {
    const REACHED: u8 = 1;
    const PASSED: u8 = 2;

    pub fn new(sites: usize) -> Self {
        Self(vec![0; sites])
    }

    /// Paths that recover from a fault have marks of their own, because no run takes them.
    #[inline]
    fn mark(&mut self, site: Site, mark: u8, is_recovering: bool) {
        self.0[site.0 as usize] |= mark << (2 * u8::from(is_recovering));
    }

    #[inline]
    pub fn reach(&mut self, site: Site, is_passed: bool, is_recovering: bool) {
        self.mark(site, Self::REACHED | if is_passed { Self::PASSED } else { 0 }, is_recovering);
    }

    #[inline]
    pub fn pass(&mut self, site: Site, is_recovering: bool) {
        self.mark(site, Self::PASSED, is_recovering);
    }

    pub fn is_reached(&self, site: Site) -> bool {
        self.0[site.0 as usize] & Self::REACHED != 0
    }

    pub fn is_passed(&self, site: Site) -> bool {
        self.0[site.0 as usize] & Self::PASSED != 0
    }

    /// Like [`Self::is_passed`], but for a path that recovers, others that do count too.
    pub fn is_passed_by_like(&self, site: Site, path: Path) -> bool {
        self.is_passed(site)
            || path.is_recovering && self.0[site.0 as usize] & Self::PASSED << 2 != 0
    }

    pub fn forget(&mut self, sites: impl Iterator<Item = Site>) {
        sites.for_each(|site| self.0[site.0 as usize] = 0);
    }
}

/// Which operands to note the types of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    #[default]
    None,
    /// Targets whose type the instruction alone does not give.
    Results,
    /// Every register that is written, or of which more is inferred.
    Changes,
    /// Every register.
    Operands,
}

/// The types of operands, joined over all the states that got past their instruction.
#[derive(Debug, Default)]
pub struct Notes<'t> {
    pub detail: Detail,
    /// By instruction and position.
    pub types: FxHashMap<(Site, u8), Note<'t>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Note<'t> {
    pub ty: Type<'t>,
    /// Whether the instruction changed the register, or what is known of it.
    pub is_news: bool,
}

impl<'t> Notes<'t> {
    pub fn add(
        &mut self,
        types: &Types<'t>,
        site: Site,
        position: usize,
        ty: Type<'t>,
        is_news: bool,
    ) {
        let note =
            self.types.entry((site, position as u8)).or_insert(Note { ty: Type::NEVER, is_news });
        note.is_news |= is_news;
        if !types.includes(note.ty, ty) {
            note.ty = types.widen(note.ty, types.generalise(ty));
        }
    }
}
