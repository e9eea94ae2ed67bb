//! Every limit of the analyser. `spec/types.md` lists those that users can meet.
//!
//! Past a limit the analyser knows less, so a fault can go from proved to possible, or out of sight
//! behind an `any`. It can also take a branch that no run does, and code there which fails for
//! every value that gets to it is an error.

/// Variants of a union, and members of a recursive type. More are merged by keys, then by kind.
pub const VARIANTS: usize = 32;
/// Fields of a struct, and statics and globals of a process. Further ones are unknown.
pub const FIELDS: usize = 512;
/// Elements of a vector that are known one by one. Further ones are known in summary.
pub const ITEMS: usize = 64;
/// Elements of a vector that can count as a tuple, and so as a variant of its own.
pub const TUPLE_ITEMS: usize = 8;
/// How deep a type may be where a loop or recursion is summarised. A deeper one is folded.
pub const UNFOLDED_DEPTH: u8 = 3;
/// How deep any type may be before it is folded.
pub const DEPTH: u8 = 32;
/// How many types any type may be made of before it is folded.
pub const WEIGHT: u32 = 4096;
/// Bytes of a computed text whose contents are kept.
pub const TEXT_BYTES: usize = 256;
/// Places deep within a value that one pointer can be known to have. More are joined into one.
pub const DEEP_PLACES: usize = 4;
/// Steps from a register to a pointer's target. A deeper target is just somewhere within.
pub const PATH: usize = 40;

/// Unknown values that one abstract state can name. Copies of further ones are tested separately.
pub const SYMBOLS: usize = 64;
/// Comparisons between unknown values that one abstract state remembers.
pub const RELATIONS: usize = 16;
/// Values outside its own frame that a call can reach through pointers and `capture`.
pub const CELLS: usize = 32;
/// Other processes with which a process keeps its messages in order.
pub const PEERS: usize = 16;
/// Messages from one process to another whose order is kept.
pub const ORDERED_MESSAGES: i64 = 24;
/// Processes that one `process` instruction starts and that are told apart by their arguments.
pub const PROCESSES_PER_SITE: usize = 8;
/// Times that a message or a process's result may grow before it is widened.
pub const MESSAGE_JOINS: u32 = 8;
/// The same, of growth after it was read. Each time, its readers are analysed again.
pub const MESSAGE_CORRECTIONS: u32 = 2;
/// Times that a call is gone through while what its processes send is still growing.
pub const MESSAGE_ROUNDS: u32 = 200;

/// Paths that are kept apart at one instruction, and ways out of one call.
pub const PARTITIONS: usize = 24;
/// Times that a loop's state or a recursive result may grow before it is made unknown.
pub const WIDENINGS: u32 = 12;
/// Rounds of a loop that are followed one by one, while every branch in them is decided.
pub const ROUNDS: u32 = 96;
/// Rounds after which the signature of a recursive function says only the kind of its result.
pub const SIGNATURE_ROUNDS: u32 = 5;
/// Instructions of a function that is looked into, when a signature is inferred, to see what it tests.
pub const PREDICATE_SIZE: usize = 48;
/// Compound types that can be made or compared for the price of one step.
pub const COMPOUNDS_PER_STEP: u64 = 8;
/// How many types a pointer's view may be made of, if it holds other views.
pub const NESTED_VIEW_WEIGHT: u32 = 64;
/// Paths that are kept apart at one instruction if they differ only in the processes that they know.
pub const RELATED_PARTITIONS: usize = 6;
/// Blocks entered within one another, and handlers of one `enter`.
pub const SCOPES: usize = 128;
/// Instructions that a lint looks ahead from the one that it is about.
pub const LOOKAHEAD: usize = 512;
/// Branches on a literal in one function that count as switches. More than this are data.
pub const SWITCHES: usize = 8;

/// Instructions of a function with each entered block copied in, given the size of its own body.
pub const fn inlined_size(size: usize) -> usize {
    (1 << 18) + 4 * size
}

/// Slots of all the states that one analysis of a function with `size` instructions holds at once.
pub const fn held_slots(size: usize) -> usize {
    (1 << 22) + 64 * size
}

/// Steps that a function with `size` instructions gets at [`Precision::CAREFUL`]. Each place that
/// calls it from outside adds to them.
const fn careful_steps(size: u64, callers: u64) -> u64 {
    8192 + 64 * size * (1 + callers)
}

/// How finely paths are kept apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Precision {
    /// Paths that are kept apart at one instruction even if they differ only in numbers and texts.
    pub distinct_paths: usize,
    /// Rounds of a loop that are followed one by one although a branch in them is undecided.
    pub undecided_rounds: u32,
    /// Exact contexts that one call can make with unknown arguments, or in an undecided recursion.
    pub undecided_contexts: u8,
}

impl Precision {
    /// What every program gets.
    pub const USUAL: Self = Self { distinct_paths: 1, undecided_rounds: 3, undecided_contexts: 2 };
    /// What a program gets in a second pass if the first left a fault undecided.
    pub const CAREFUL: Self =
        Self { distinct_paths: 12, undecided_rounds: 16, undecided_contexts: 12 };
    /// What is enough where only types are wanted.
    pub const TYPES: Self = Self { distinct_paths: 1, undecided_rounds: 0, undecided_contexts: 32 };

    /// What is left of this for a function that has taken so many steps. One whose paths multiply
    /// without end gains nothing from more of them.
    pub fn after(self, steps: u64, size: u64, callers: u64) -> Self {
        let is_spent = self == Self::CAREFUL && steps > careful_steps(size, callers);
        if is_spent { Self::USUAL } else { self }
    }
}

/// An amount of work that belongs to one function.
#[derive(Clone, Copy, Debug)]
pub struct Budget(u64);

impl Budget {
    /// The steps for one analysis of a function with `size` instructions.
    pub const fn for_steps(size: usize) -> Self {
        Self(2_000_000 + 256 * size as u64)
    }

    /// The instructions that all the contexts of one sort may add up to, for a function with `size`
    /// instructions.
    pub const fn for_contexts(size: usize) -> Self {
        Self(ROUNDS as u64 * size as u64)
    }

    /// Each place that calls a function adds to its contexts, so that however many callers it has,
    /// they take nothing from each other.
    pub const fn add_caller(&mut self) {
        self.0 += 1024;
    }

    /// Spends an amount, if that much is left.
    #[inline]
    pub const fn spend(&mut self, amount: u64) -> bool {
        let has_enough = self.0 >= amount;
        if has_enough {
            self.0 -= amount;
        }
        has_enough
    }

    /// How much has been spent of what it once was.
    pub const fn spent_of(self, whole: Self) -> u64 {
        whole.0 - self.0
    }

    pub const fn refund(&mut self, amount: u64) {
        self.0 += amount;
    }
}
