//! Writes generated programs to files, to try them on a kernel or in an editor.

use std::fs;
use std::path::PathBuf;

use fastrand::Rng;

use super::execution::command_line;
use super::features::Features;
use super::{generator, slips};
use crate::seeds;

/// Writes `SEED.good.asm`, `SEED.slip.asm`, and `arguments.json` with some lists of arguments.
#[test]
#[ignore = "a tool: it writes to the folder that VIUA_TEST_FOLDER names"]
fn export() {
    let folder = PathBuf::from(std::env::var_os("VIUA_TEST_FOLDER").expect("VIUA_TEST_FOLDER"));
    fs::create_dir_all(&folder).unwrap();
    for seed in seeds(100) {
        let good = generator::program(&mut Rng::with_seed(seed), Features::selected());
        let slip = slips::program(&mut Rng::with_seed(seed), Features::selected());
        fs::write(folder.join(format!("{seed}.good.asm")), good.to_string()).unwrap();
        fs::write(folder.join(format!("{seed}.slip.asm")), slip.to_string()).unwrap();
    }
    let arguments: Vec<_> = (0..16).map(|number| command_line(number).split_off(1)).collect();
    fs::write(folder.join("arguments.json"), serde_json::to_string(&arguments).unwrap()).unwrap();
}
