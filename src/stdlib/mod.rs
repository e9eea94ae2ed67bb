//! Declarations of the native modules that come with Viua VM.
//!
//! Each module is described by a Viua source, as a user would describe one of their own: a comment
//! on the module, then for each function a comment, a `; viua: spec` line and a `.signature:`.
//!
//! A call that breaks a declaration is an error, so each asks only for what the kernel needs. Like
//! the instruction table, a `throws` list leaves out the exceptions for an empty argument, a wrong
//! type and an expired pointer, which the analyser reports as faults.

/// A native module of the standard library.
#[derive(Debug)]
pub struct NativeModule {
    /// The name to import it by, such as `std::io`.
    pub name: &'static str,
    /// The name of the copy that Viua's build also makes, which exports the same functions.
    pub alias: Option<&'static str>,
    /// Its declarations.
    pub source: &'static str,
}

impl NativeModule {
    const fn new(name: &'static str, alias: Option<&'static str>, source: &'static str) -> Self {
        Self { name, alias, source }
    }
}

/// Every native module, in order of name.
pub const MODULES: &[NativeModule] = &[
    NativeModule::new("std::io", Some("Std::Io"), include_str!("io.asm")),
    NativeModule::new("std::kitchensink", None, include_str!("kitchensink.asm")),
    NativeModule::new("std::os", Some("Std::Os"), include_str!("os.asm")),
    NativeModule::new("std::posix::io", Some("Std::Posix::Io"), include_str!("posix_io.asm")),
    NativeModule::new(
        "std::posix::network",
        Some("Std::Posix::Network"),
        include_str!("posix_network.asm"),
    ),
    NativeModule::new("std::random", Some("Std::Random"), include_str!("random.asm")),
    NativeModule::new("std::typesystem", None, include_str!("typesystem.asm")),
];

/// The native module that `.import:` or `import` loads by this name.
pub fn module(name: &str) -> Option<&'static NativeModule> {
    MODULES.iter().find(|module| module.name == name || module.alias == Some(name))
}

/// Whether what a native function gives comes from outside the program, and so can be anything.
pub fn reads_input(function: &str) -> bool {
    let modules = ["std::io::", "std::posix::io::", "std::posix::network::"];
    modules.iter().any(|module| function.starts_with(module))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_found_by_its_name_or_its_alias() {
        let name = |name| module(name).map(|module| module.name);
        assert_eq!([name("std::os"), name("Std::Os")], [Some("std::os"); 2]);
        assert_eq!([name("std::vector"), name("std::OS")], [None; 2]);
    }
}
