//! The assembler.

/// The system allocator costs a fifth of the time on a large file, mostly in page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    viua_asm::cli::asm::main()
}
