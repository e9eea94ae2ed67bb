//! The parts of the language that a generated program may use.

use fastrand::Rng;

macro_rules! features {
    ($($(#[$doc:meta])* $feature:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Feature {
            $($(#[$doc])* $feature,)*
        }

        const NAMES: &[(Feature, &str)] = &[$((Feature::$feature, $name),)*];
    };
}

features! {
    Loops "loops",
    Pointers "pointers",
    Containers "containers",
    /// Without this, a slip cannot put a value of another type into a container.
    MixedElements "mixed-elements",
    Calls "calls",
    TailCalls "tail-calls",
    Recursion "recursion",
    Exceptions "exceptions",
    BranchedHandlers "branched-handlers",
    /// Handlers that read what a call changed before it threw.
    Effects "effects",
    Defer "defer",
    /// Function values, and closures that capture by copy or move.
    Closures "closures",
    /// Closures that capture by reference.
    SharedCaptures "shared-captures",
    Tables "tables",
    Processes "processes",
    Messages "messages",
    Watchdogs "watchdogs",
    Statics "statics",
    Globals "globals",
    Variants "variants",
    Lists "lists",
    CommandLine "command-line",
    /// A register that is full only if a flag, or `isnull`, says so.
    Flags "flags",
}

#[derive(Clone, Copy, Debug)]
pub struct Features(u32);

impl Features {
    pub const ALL: Self = Self((1 << NAMES.len()) - 1);

    /// Those that `VIUA_TEST_FEATURES` allows.
    pub fn selected() -> Self {
        let setting = std::env::var("VIUA_TEST_FEATURES").unwrap_or_default();
        let (mut only, mut except) = (0, 0);
        for word in setting.split(',').filter(|word| !word.is_empty()) {
            let (set, name) =
                word.strip_prefix('-').map_or((&mut only, word), |it| (&mut except, it));
            let found = NAMES.iter().position(|&(_, known)| known == name);
            *set |= 1 << found.unwrap_or_else(|| panic!("`{name}` is none of {NAMES:?}"));
        }
        Self(if only == 0 { Self::ALL.0 } else { only } & !except)
    }

    pub fn without(self, features: &[Feature]) -> Self {
        Self(features.iter().fold(self.0, |set, &feature| set & !(1 << feature as u32)))
    }

    pub fn has(self, feature: Feature) -> bool {
        self.0 & (1 << feature as u32) != 0
    }

    /// A random subset. A program with few features uses each of them more, and in more combinations.
    pub fn some(self, random: &mut Rng) -> Self {
        let wanted = random.u32(4..16);
        let bits = (0..NAMES.len()).filter(|_| random.u32(..self.0.count_ones().max(1)) < wanted);
        Self(bits.fold(0, |set, bit| set | 1 << bit) & self.0)
    }
}
