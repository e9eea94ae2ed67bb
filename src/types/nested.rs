//! Reading and replacing the types within a type.

use std::sync::Arc;

use super::{Detail, Joined, Key, Kinds, Process, Record, Site, Sources, Type};

impl Type {
    /// A part of this value of which only its `kinds` are known.
    pub(crate) fn unknown_part(&self, kinds: Kinds) -> Self {
        Self::of(kinds).with_sources(self.sources.of_part())
    }

    /// What is known of it as a struct.
    pub(crate) fn as_record(&self) -> Record {
        match &self.detail {
            Detail::Struct(record) => Record::clone(record),
            _ => Record::filled(self.unknown_part(Kinds::ANY | Kinds::EMPTY)),
        }
    }

    #[must_use]
    pub(crate) fn with_record(&self, record: Record) -> Self {
        // A struct is true if it has a field.
        let truth = match record.parts().any(|field| !field.possible.contains(Kinds::EMPTY)) {
            true => Some(true),
            false => (!record.parts().any(Self::has_value)).then_some(false),
        };
        self.with_detail(Detail::Struct(Arc::new(record))).with_truth(truth)
    }

    /// Where this process was joined, if it is on every path.
    pub(crate) fn joined_at(&self) -> Option<Site> {
        match &self.detail {
            Detail::Process(process) => process.joined.at.filter(|_| !process.joined.maybe_not),
            _ => None,
        }
    }

    /// This process, once joined.
    #[must_use]
    pub(crate) fn with_joined(&self, site: Site) -> Self {
        let joined = Joined { at: Some(site), maybe_not: false };
        let process = match &self.detail {
            Detail::Process(process) => Process { joined, ..Process::clone(process) },
            _ => Process { entry: None, result: Self::ANYTHING, joined, is_self: false },
        };
        self.with_detail(Detail::Process(Arc::new(process)))
    }

    /// The part at `key`.
    pub(crate) fn part(&self, key: Key) -> Self {
        match &self.detail {
            Detail::Vector(vector) => vector.get(key).clone(),
            Detail::Struct(record) => record.get(key).clone(),
            Detail::Callable(callable) => callable.registers.get(key).clone(),
            Detail::Exception(exception) => exception.payload.clone(),
            _ => self.unknown_part(Kinds::ANY | Kinds::EMPTY),
        }
    }

    /// The type with the part at the end of `path` replaced.
    #[must_use]
    pub(crate) fn with_part(&self, path: &[Key], new: Self) -> Self {
        let Some((&key, rest)) = path.split_first() else { return new };
        let part = self.part(key).with_part(rest, new);
        match &self.detail {
            Detail::Vector(_) => self.replacing(key, part),
            Detail::Exception(_) => self.with_detail(self.detail.map_parts(|_| part.clone())),
            Detail::Callable(callable) => {
                let mut callable = Arc::clone(callable);
                Arc::make_mut(&mut callable).registers.set(key, part);
                self.with_detail(Detail::Callable(callable))
            }
            _ if self.possible & Kinds::ANY == Kinds::STRUCT => {
                let mut record = self.as_record();
                record.set(key, part);
                self.with_record(record)
            }
            _ => self.clone(),
        }
    }

    /// Whether any part of it may have come from a parameter, without being fully known.
    pub(crate) fn depends_on_parameters(&self) -> bool {
        let is_open =
            !(self.possible - Kinds::EMPTY).is_single() || self.possible.intersects(Kinds::PID);
        (is_open && self.sources != Sources::NONE)
            || self.detail.any_part(Self::depends_on_parameters)
    }

    /// The type with the sources of every part replaced.
    #[must_use]
    pub(crate) fn map_sources(&self, change: &impl Fn(Sources) -> Sources) -> Self {
        let ty = if self.is_compound() {
            self.with_detail(self.detail.map_parts(|part| part.map_sources(change)))
        } else {
            self.clone()
        };
        ty.with_sources(change(self.sources))
    }

    /// Whether on some path it holds, in a field or an element, something that cannot be copied.
    pub(crate) fn holds_uncopyable(&self) -> bool {
        let has_parts = match &self.detail {
            Detail::Vector(vector) => vector.length.is_some_and(|length| length > 0),
            detail => matches!(detail, Detail::Struct(_)),
        };
        has_parts
            && self.detail.any_part(|part| {
                !part.misfit(Kinds::COPYABLE | Kinds::EMPTY).is_none() || part.holds_uncopyable()
            })
    }
}
