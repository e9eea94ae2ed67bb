//! Completion and signature help, on lines that are still being typed.

use serde_json::Value;

use crate::client::{Client, items, strings};

/// A program with one more line, which has a cursor.
fn typing(line: &str) -> Client {
    let library = ".function: library::answer/0\nreturn\n.end\n";
    let mut client = Client::new(&[("library.viua", library)]);
    let text = format!(
        "\
.import: [[static]] library
.signature: outside/1
.block: handler
    .mark: elsewhere
    leave
.end
.function: f/0
    allocate_registers %6 local
    .name: 1 point
    struct %point local
    structinsert %point local (atom %2 local 'x') local (izero %3 local) local
    struct %4 local
    structinsert %4 local (atom %2 local 'other') local (izero %3 local) local
    text %5 local \"hello\"
    {}
    .name: 2 later
    .mark: done
    return
.end
",
        line.replace('|', "")
    );
    client.open("a.viua", &text);
    client
}

fn ask(method: &str, line: &str) -> Value {
    typing(line).ask(method, &format!("\"hello\"\n    {line}"))
}

fn labels(line: &str) -> Vec<String> {
    strings(&ask("completion", line), "label")
}

fn has(labels: &[String], wanted: &[&str]) -> bool {
    wanted.iter().all(|wanted| labels.iter().any(|label| label == wanted))
}

#[test]
fn a_statement_or_a_bracket_starts_with_a_mnemonic_or_a_directive() {
    for line in ["|", "pri|", "print (ize|", ".ma|"] {
        let labels = labels(line);
        assert!(has(&labels, &["print", "izero", ".mark:"]), "{line}");
        assert!(!has(&labels, &[".function:"]) && !has(&labels, &["bitswidth"]), "{line}");
    }
    let outside = strings(&typing("").ask("completion", "|.signature:"), "label");
    assert!(has(&outside, &[".function:"]) && !has(&outside, &["print"]));
    assert_eq!(labels("; pri|"), [""; 0]);
}

#[test]
fn registers_are_those_named_or_used_so_far() {
    assert_eq!(labels("print *|"), ["*point", "*1", "*2", "*3", "*4", "*5"]);
    assert!(has(&labels("print |"), &["%point"]));
    assert!(has(&labels("print %point |"), &["local", "static"]));
    assert!(!has(&labels("add %point local |"), &["local"]));
}

#[test]
fn an_item_replaces_the_whole_word_and_has_its_type() {
    let mut client = typing("print %po local");
    let found = client.ask("completion", "%p|o local\n");
    let edit = Value::from(vec![found[0]["textEdit"].clone()]);
    assert!(client.edited("a.viua", &edit).contains("    print %point local\n"));
    let text = items(&found).iter().find(|item| item["label"] == "%5").unwrap();
    assert_eq!(text["detail"], "text");
}

#[test]
fn marks_are_those_of_the_body() {
    assert_eq!(labels("jump |"), ["done"]);
    assert!(has(&labels("if %1 local done d|"), &["done"]));
}

#[test]
fn functions_and_blocks_include_the_declared_and_the_imported() {
    for line in ["call |", "call void lib|", "function %2 local |"] {
        let labels = labels(line);
        assert!(has(&labels, &["f/0", "outside/1", "library::answer/0"]), "{line}: {labels:?}");
        assert!(!has(&labels, &["handler"]));
    }
    assert_eq!(labels("catch \"Exception\" |"), ["handler"]);
    assert!(has(&labels("catch \"|"), &["\"Exception\""]));
    assert!(has(&labels("import |"), &["std::io"]));
}

#[test]
fn keys_are_those_of_the_struct_or_else_of_the_function() {
    assert_eq!(labels("structat %2 local %point local (atom %3 local '|"), ["'x'"]);
    assert_eq!(labels("structremove void %4 local (atom %3 local '|') local"), ["'other'"]);
    assert_eq!(labels("atom %3 local |"), ["'x'", "'other'"]);
}

#[test]
fn signature_help_marks_the_operand_at_the_cursor() {
    let active = |line| {
        let help = ask("signatureHelp", line);
        let signature = &help["signatures"][0];
        let parameter =
            &signature["parameters"][help["activeParameter"].as_u64().unwrap() as usize];
        let label = signature["label"].as_str().unwrap();
        assert!(label.contains(parameter["label"].as_str().unwrap()));
        format!("{} {}", label.split(' ').next().unwrap(), help["activeParameter"])
    };
    assert_eq!(active("add |"), "add 0");
    assert_eq!(active("add %1 loc|al"), "add 0");
    assert_eq!(active("add %1 local |"), "add 1");
    assert_eq!(active("add %1 local (istore %2 local |"), "istore 1");
    assert_eq!(active("add %1 local (izero %2 local) local %|"), "add 2");
    assert_eq!(active("call f/|0"), "call 1");
    assert_eq!(ask("signatureHelp", "return |"), Value::Null);
}
