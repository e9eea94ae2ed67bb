//! `viua doc`, `viua types` and `viua explain MNEMONIC`.

mod agreement;
mod code;
mod reference;
mod site;

use std::path::Path;

use viua_asm::imports::NoLibraries;
use viua_asm::{Checked, Options, Source};

fn check(text: &str, options: &Options) -> Checked {
    viua_asm::check(&Source::new("test.asm", text), options, &NoLibraries)
}

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

fn viua(folder: &Path, arguments: &[&str]) -> Run {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_viua"));
    command.env_remove("VIUAVM_ASM_COLOUR").env("NO_COLOR", "1");
    let output = command.current_dir(folder).args(arguments).output().unwrap();
    Run {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}
