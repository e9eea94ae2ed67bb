#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| viua_asm_fuzz::parser(bytes));
