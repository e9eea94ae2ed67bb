//! The static site is whole, needs no network, and keeps users' text as text.

use std::collections::{BTreeMap, BTreeSet};

use crate::code::{FAULTY, MARKUP, STATISTICS};
use crate::common::Project;

/// The text of each file of the site of some sources.
fn site(sources: &[(&str, &str)]) -> BTreeMap<String, String> {
    let folder = Project::new(sources);
    let run = folder.viua("doc --format html --out site .");
    assert!(matches!(run.status, Some(0 | 1)), "{}", run.stderr);
    let entries = std::fs::read_dir(folder.path("site")).unwrap().map(Result::unwrap);
    let read = |path| std::fs::read_to_string(path).unwrap();
    entries.map(|entry| (entry.file_name().into_string().unwrap(), read(entry.path()))).collect()
}

fn attributes<'a>(page: &'a str, name: &str) -> Vec<&'a str> {
    page.split(&format!(" {name}=\"")).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

#[test]
fn every_link_and_search_result_leads_to_one_place_in_the_site() {
    // The last three would have pages of the same name, where case is ignored.
    let site =
        site(&[("a.asm", STATISTICS), ("b/c.asm", FAULTY), ("b-c.asm", MARKUP), ("B c.asm", "")]);
    assert_eq!(site.keys().filter(|name| name.starts_with("source-")).count(), 4);
    let pages = || site.iter().filter(|(name, _)| name.ends_with(".html"));
    let mut places: BTreeSet<_> = site.keys().cloned().collect();
    for (name, page) in pages() {
        for id in attributes(page, "id") {
            assert!(places.insert(format!("{name}#{id}")), "{name} has two of #{id}");
        }
    }
    for (name, page) in pages() {
        for link in [attributes(page, "href"), attributes(page, "src")].concat() {
            let place = if link.starts_with('#') { format!("{name}{link}") } else { link.into() };
            let is_found =
                link.starts_with("data:") || places.contains(place.trim_end_matches('#'));
            assert!(is_found, "{name} links to {link}");
        }
    }
    let mut lines = site["search-index.js"].lines();
    let index = lines.find_map(|line| line.strip_prefix("window.searchIndex = ")).unwrap();
    let index: Vec<[String; 5]> = serde_json::from_str(index.trim_end_matches(';')).unwrap();
    assert!(index.iter().all(|[_, _, link, ..]| places.contains(link)));
    for wanted in
        ["mean/1", "vpush", "istore", "I/O request", "empty-register", ".mark:", "std::io"]
    {
        assert!(index.iter().any(|[name, ..]| name == wanted), "{wanted}");
    }
    for (words, place) in [
        ("iota", "language.html#shorthands"),
        (".name:", "language.html#directives"),
        ("length", "instructions.html#vlen"),
        ("IO_cancel", "instructions.html#io_wait"),
    ] {
        let mut items = index.iter();
        assert!(
            items.any(|[_, _, link, _, more]| link == place && more.contains(words)),
            "{words}"
        );
    }
}

#[test]
fn the_listing_has_types_and_links_mnemonics_and_functions() {
    let page = &site(&[("a.asm", STATISTICS)])["source-a.html"];
    let line = page.lines().find(|line| line.contains("id=\"L38\"")).unwrap();
    assert_eq!(
        attributes(line, "href"),
        ["#L38", "instructions.html#print", "instructions.html#call", "file-a.html#fn.mean/1"]
    );
    assert!(line.ends_with("<small>%2: integer</small></p>"), "{line}");
}

#[test]
fn a_call_of_a_native_function_links_to_the_library() {
    let text = ".signature: std::os::system/1\n.function: f/1\nframe %1\n\
        move %0 arguments %0 parameters\ncall void std::os::system/1\nreturn\n.end\n";
    let site = site(&[("a.asm", text)]);
    for page in ["file-a.html", "source-a.html"] {
        assert!(attributes(&site[page], "href").contains(&"library.html#std::os::system/1"));
    }
}

#[test]
fn an_entry_links_the_types_that_it_takes_and_gives() {
    let page = &site(&[("a.asm", "")])["instructions.html"];
    let types = |mnemonic: &str| {
        let entry = page.split(&format!("<article id=\"{mnemonic}\">")).nth(1).unwrap();
        let links = attributes(entry.split("</article>").next().unwrap(), "href");
        links.iter().filter_map(|link| link.strip_prefix("by-type.html#")).collect::<Vec<_>>()
    };
    assert_eq!(types("lt"), ["number", "number", "boolean"]);
    assert_eq!(types("isnull"), ["any", "boolean"]);
    assert_eq!(types("call"), ["function", "closure"]);
    assert_eq!(types("io_close"), ["io-port", "io-request"]);
}

#[test]
fn only_files_of_an_earlier_site_are_replaced() {
    let folder = Project::new(&[]);
    let generate = || folder.viua("doc --format html --out .");
    generate().exits(0);
    generate().exits(0);
    for (name, own) in [
        ("index.html", "<!doctype html>\n<title>How to use \"viua doc\"</title>\n"),
        ("index.html", "<!doctype html>\n<meta name=\"keywords\" content=\"viua doc\">\n"),
        ("site.js", "// Run \"viua doc\" first.\n"),
    ] {
        folder.write(name, own);
        generate().exits(2).says(name);
        assert_eq!(folder.text(name), own);
        std::fs::remove_file(folder.path(name)).unwrap();
    }
}

#[test]
fn users_text_stays_text() {
    let site = site(&[("<script>.asm", MARKUP)]);
    for (name, page) in site.iter().filter(|(name, _)| name.ends_with(".html")) {
        assert_eq!(page.matches("<script").count(), 1, "{name}");
    }
    assert!(site["file-script.html"].contains("**bold**"));
    let source = &site["source-script.html"];
    assert!(source.contains("<samp>; still the literal &lt;script&gt;&quot;</samp>"), "{source}");
}
