//! Samples, modules and linking, limits, and fuzzing.

mod across;
mod benchmark;
#[path = "../common/mod.rs"]
mod common;
mod disassembly;
mod fuzzing;
mod golden;
mod limits;
mod linking;
mod projects;
mod properties;
mod samples;
mod scale;
#[path = "../../benches/speed/shapes/mod.rs"]
mod shapes;
mod stripping;
mod support;
