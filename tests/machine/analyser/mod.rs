//! The analyser, tested against execution.
//!
//! Each seed gives a program that is correct by construction, which a property may then spoil with
//! a slip. When a property fails, it shrinks and prints the smallest program of each kind of failure.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `VIUA_TEST_SEED`, `VIUA_TEST_CASES` | The first seed, and how many |
//! | `VIUA_TEST_FEATURES` | `calls,closures` for only these features; `-messages` for all but that |
//! | `VIUA_TEST_SHOWN` | How many kinds of failure to shrink and print; 3 by default |
//! | `VIUA_TEST_FOLDER` | Where the ignored test `export` writes programs and their command lines |

mod campaign;
mod execution;
mod export;
mod features;
mod findings;
mod generator;
mod guarantee;
mod listing;
mod locality;
mod proof;
mod shrink;
mod slips;
mod validity;
