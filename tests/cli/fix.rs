//! `viua check --fix` and `--diff`.

use crate::common::*;

const UNTIDY: &str = "\u{feff}; viua: allow-file(empty-swap, useless-check, unused-value)\r
.function: main/0\r
\tallocate_registers %1 local local  ; é\r
\tizero %0 local\t; viua: allow(unused-value) old\r
\thalt ; viua: allow(empty-swap, final-halt, useless-check) wanted\r
.end";

const TIDY: &str = "\u{feff}.function: main/0\r
\tallocate_registers %1 local  ; é\r
\tizero %0 local\t; old\r
\thalt ; viua: allow(final-halt) wanted\r
.end";

#[test]
fn a_fix_changes_nothing_else_and_a_second_run_nothing() {
    let project = Project::of(UNTIDY);
    project.asm("a.asm -o before").exits(0);
    assert!(project.viua("check").stdout.ends_with("7 fixable with `viua check --fix`.\n"));
    assert_eq!(
        project.viua("check --fix").exits(0).stdout,
        "Checked 1 file: no findings. Fixed 7 places.\n"
    );
    assert_eq!(project.text("a.asm"), TIDY);
    assert_eq!(project.viua("check --fix").exits(0).stdout, "Checked 1 file: no findings.\n");
    assert_eq!(project.text("a.asm"), TIDY);
    project.asm("a.asm -o after").exits(0);
    assert_eq!(project.bytes("before"), project.bytes("after"));
}

#[test]
fn analysis_corrects_a_register_count_both_ways() {
    let lines = "print (izero %1 local) local\nprint (izero %2 local) local";
    for wrong in [1, 2, 9] {
        let project = Project::of(&program(wrong, lines));
        project.viua("check --fix --deny warnings").exits(0);
        assert_eq!(project.text("a.asm"), program(3, lines));
    }
}

#[test]
fn a_count_is_not_raised_to_cover_a_mistyped_register() {
    let text = program(2, "print (izero %1 local) local\nprint (izero %11 local) local");
    let project = Project::of(&text);
    project.viua("check --fix").exits(1);
    assert_eq!(project.text("a.asm"), text);
}

#[test]
fn diff_prints_a_patch_and_writes_nothing() {
    let text = CLEAN.replace("%0 local", "%0 local local");
    let project = Project::new(&[("a.asm", &text), ("b.asm", WARNS)]);
    let patch = "\
--- a.asm
+++ a.asm
@@ -1,5 +1,5 @@
 .function: main/0
     allocate_registers %1 local
-    izero %0 local local
+    izero %0 local
     return
 .end
";
    assert_eq!(project.viua("check --diff").exits(1).stdout, patch);
    assert_eq!(project.viua("check --diff --fix").exits(1).stdout, patch);
    assert_eq!(project.viua("check --diff b.asm").exits(0).stdout, "");
    assert_eq!(project.text("a.asm"), text);
}

#[test]
fn standard_input_always_comes_out_again() {
    let project = Project::new(&[]);
    assert_eq!(project.piped("check --fix -", UNTIDY).exits(0).stdout, TIDY);
    assert_eq!(project.piped("check --fix -", FAILS).exits(1).says("izreo").stdout, FAILS);
    let excluded = "check --fix --stdin-filename a.asm --exclude a.asm --force-exclude";
    assert_eq!(project.piped(excluded, UNTIDY).exits(0).stdout, UNTIDY);
}

#[test]
fn allowed_rules_and_broken_files_are_not_fixed() {
    let text = CLEAN.replace("%1 local", "%1 local local");
    let broken = text.replace("izero", "izreo");
    let project = Project::new(&[("a.asm", &text), ("b.asm", &broken)]);
    project.viua("check --fix a.asm --allow misleading-literal").exits(0);
    assert!(!project.viua("check --fix b.asm").exits(1).stdout.contains("fixable"));
    assert_eq!([project.text("a.asm"), project.text("b.asm")], [text, broken]);
}

#[test]
fn a_fix_keeps_the_words_beside_a_suppression() {
    for (before, after) in [
        ("nop ; viua: allow(unused-value) ; keeps it even", "nop ; keeps it even"),
        ("nop ; viua: allow(unused-value) -- see above", "nop -- see above"),
        ("nop ; viua: allow(unused-value): for padding", "nop ; for padding"),
        ("; viua: allow(unused-value) for padding\nnop", "; for padding\nnop"),
        ("nop ; viua: allow(unused-value) ", "nop"),
    ] {
        let project = Project::of(&program(1, before));
        project.viua("check --fix").exits(0);
        assert_eq!(project.text("a.asm"), program(1, after));
    }
}

#[test]
fn a_patch_names_a_file_from_the_current_folder() {
    let project = Project::new(&[("src/a.asm", UNTIDY)]);
    for path in [project.path("src/a.asm"), "src/../src/a.asm".into()] {
        let patch = project.viua(&format!("check --diff {}", path.display())).stdout;
        assert!(patch.starts_with("--- src/a.asm\n+++ src/a.asm\n"), "{patch}");
    }
}
