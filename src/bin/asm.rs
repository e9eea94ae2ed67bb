//! The assembler.

fn main() -> std::process::ExitCode {
    viua_asm::cli::asm::main()
}
