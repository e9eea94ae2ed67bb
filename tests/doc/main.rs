//! `viua doc`, `viua types` and `viua explain MNEMONIC`.

mod agreement;
mod code;
#[path = "../common/mod.rs"]
mod common;
mod reference;
mod signatures;
mod site;
mod states;
mod topics;

use viua_asm::imports::NoLibraries;
use viua_asm::{Checked, Options, Source};

fn check(text: &str, options: &Options) -> Checked {
    viua_asm::check(&Source::new("test.asm", text), options, &NoLibraries)
}
