//! Every command but the assembler.

fn main() -> std::process::ExitCode {
    viua_asm::cli::viua::main()
}
