//! What processes send to each other, and how they end.
//!
//! Each process is analysed on its own, against what the others have been seen to send so far, and
//! again when that grows. Between a process and the one that started it, messages are kept in
//! order: both count what they have sent and received. Any other message can arrive at any time.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::analysis::program::Site;
use crate::isa::Kinds;
use crate::limits;
use crate::types::{Interval, Type, Types};

/// The number in a [`Type::Process`].
pub type ProcessId = u32;

/// Stands for one analysis of a function. The mail only keeps these apart.
pub type Reader = u32;

/// Something that one process leaves for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// The message with this number, among those from one process to another.
    Ordered {
        from: ProcessId,
        to: ProcessId,
        number: i64,
    },
    /// The messages from one process to another whose numbers are not known.
    Unordered {
        from: ProcessId,
        to: ProcessId,
    },
    /// The messages to a process, or to an unknown one, from those that it keeps no count with.
    Stray(Option<ProcessId>),
    /// Every message to a process.
    Inbox(ProcessId),
    Result(ProcessId),
    Exception(ProcessId),
    /// Anything here says that one id stands for several processes at once.
    Several(ProcessId),
}

/// How far one process has got with another.
#[derive(Clone, Copy, Debug)]
pub struct Correspondence {
    pub peer: ProcessId,
    pub sent: Interval,
    pub received: Interval,
}

#[derive(Clone, Copy, Debug)]
struct Entry<'t> {
    ty: Type<'t>,
    /// The fewest messages that the sender had received from the receiver before it sent this.
    after: i64,
    /// The lowest number that it can have.
    number: i64,
    version: u32,
    /// How many earlier versions were read.
    corrections: u32,
}

impl Entry<'_> {
    const VACANT: Self =
        Self { ty: Type::NEVER, after: i64::MAX, number: i64::MAX, version: 0, corrections: 0 };
}

#[derive(Debug, Default)]
pub struct Mail<'t> {
    /// Where each process was started, by whom, and with what call. The first process is not here.
    processes: IndexSet<(Site, Option<ProcessId>, Type<'t>), FxBuildHasher>,
    started_at: FxHashMap<Site, usize>,
    entries: FxHashMap<Topic, Entry<'t>>,
    /// Who has read each topic since it last grew.
    readers: FxHashMap<Topic, SmallVec<[Reader; 2]>>,
    /// Who is reading now.
    pub reader: Reader,
    /// Those that have read something which has grown since.
    pub misinformed: BTreeSet<Reader>,
    /// Goes up whenever it is read or added to.
    pub uses: u64,
}

impl<'t> Mail<'t> {
    pub const FIRST_PROCESS: ProcessId = 0;

    /// The process that a site starts with a call. Past a limit it is one for many calls, and this
    /// gives the call that covers them.
    pub fn process(
        &mut self,
        types: &Types<'t>,
        site: Site,
        parent: Option<ProcessId>,
        call: Type<'t>,
    ) -> (ProcessId, Option<ProcessId>, Type<'t>) {
        self.uses += 1;
        let count = self.started_at.entry(site).or_default();
        let general = |change: &dyn Fn(Type<'t>) -> Type<'t>| match call.record() {
            Some(call) => {
                let is_argument = |key| matches!(key, Type::Integer(0..));
                let fields = call
                    .fields()
                    .map(|(key, it)| (key, if is_argument(key) { change(it) } else { it }));
                types.record(call.head, call.rest, fields)
            }
            None => call,
        };
        let key = match *count / limits::PROCESSES_PER_SITE {
            _ if self.processes.contains(&(site, parent, call)) => (site, parent, call),
            0 => (site, parent, call),
            1 => (site, parent, general(&|argument| types.generalise(argument))),
            _ => (site, None, general(&|argument| Type::Any(argument.kinds()))),
        };
        let (index, is_new) = self.processes.insert_full(key);
        *count += usize::from(is_new);
        (index as ProcessId + 1, key.1, key.2)
    }

    pub fn parent(&mut self, process: ProcessId) -> Option<ProcessId> {
        self.uses += 1;
        self.processes.get_index((process as usize).checked_sub(1)?)?.1
    }

    /// Whether no two processes that run at the same time have this id.
    pub fn is_single(&mut self, process: ProcessId) -> bool {
        process == Self::FIRST_PROCESS
            || self.read(Topic::Several(process)).is_never()
                && self.parent(process).is_some_and(|parent| self.is_single(parent))
    }

    pub fn forget_readers(&mut self) {
        (self.readers, self.misinformed) = <_>::default();
    }

    /// Adds to what there can be under a topic.
    pub fn post(&mut self, types: &Types<'t>, topic: Topic, ty: Type<'t>) {
        self.post_numbered(types, topic, ty, 0, 0);
    }

    fn post_numbered(
        &mut self,
        types: &Types<'t>,
        topic: Topic,
        ty: Type<'t>,
        number: i64,
        after: i64,
    ) {
        self.uses += 1;
        let entry = self.entries.entry(topic).or_insert(Entry::VACANT);
        let ty = match entry.version {
            _ if types.includes(entry.ty, ty) => entry.ty,
            version
                if version < limits::MESSAGE_JOINS
                    && entry.corrections < limits::MESSAGE_CORRECTIONS =>
            {
                types.join(entry.ty, ty)
            }
            version if version < 2 * limits::VARIANTS as u32 => {
                types.widen(entry.ty, types.generalise(ty))
            }
            _ => Type::Any(entry.ty.kinds() | ty.kinds()),
        };
        if ty != entry.ty || after < entry.after || number < entry.number {
            let (after, number) = (after.min(entry.after), number.min(entry.number));
            let readers = self.readers.remove(&topic).unwrap_or_default();
            let corrections = entry.corrections + u32::from(!readers.is_empty());
            *entry = Entry { ty, after, number, version: entry.version + 1, corrections };
            self.misinformed.extend(readers);
        }
    }

    /// Sends a message to a process with which the sender keeps count.
    pub fn send(
        &mut self,
        types: &Types<'t>,
        from: ProcessId,
        with: Correspondence,
        message: Type<'t>,
    ) {
        let (to, number) = (with.peer, with.sent.low);
        let after = if from == to { number + 1 } else { with.received.low };
        let is_ordered = number == with.sent.high && number < limits::ORDERED_MESSAGES;
        let topic = if is_ordered {
            Topic::Ordered { from, to, number }
        } else {
            Topic::Unordered { from, to }
        };
        self.post_numbered(types, topic, message, number, after);
        self.post(types, Topic::Inbox(to), message);
    }

    pub fn read(&mut self, topic: Topic) -> Type<'t> {
        self.entry(topic).ty
    }

    fn entry(&mut self, topic: Topic) -> Entry<'t> {
        self.uses += 1;
        let readers = self.readers.entry(topic).or_default();
        if readers.last() != Some(&self.reader) {
            readers.push(self.reader);
        }
        self.entries.get(&topic).copied().unwrap_or(Entry::VACANT)
    }

    /// The next message that a process can get from one with which it keeps count.
    pub fn next_message(
        &mut self,
        types: &Types<'t>,
        to: ProcessId,
        with: Correspondence,
    ) -> Type<'t> {
        let Correspondence { peer: from, sent, received } = with;
        let numbers = received.low..=received.high.min(limits::ORDERED_MESSAGES - 1);
        let topics = numbers.map(|number| Topic::Ordered { from, to, number });
        let entries = topics.chain([Topic::Unordered { from, to }]).map(|topic| self.entry(topic));
        let sent_by_now = entries.filter(|it| it.after <= sent.high && it.number <= received.high);
        types.join_all(sent_by_now.map(|entry| entry.ty))
    }

    /// Notes that code which is out of sight can send anything to anyone.
    pub fn open(&mut self, types: &Types<'t>) {
        self.post(types, Topic::Stray(None), Type::Any(Kinds::ANY));
    }
}
