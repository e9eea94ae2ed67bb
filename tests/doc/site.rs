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
    let index = site["search-index.js"].split_once(" = ").unwrap().1.trim_end_matches([';', '\n']);
    let index: Vec<[String; 5]> = serde_json::from_str(index).unwrap();
    assert!(index.iter().all(|[_, _, link, ..]| places.contains(link)));
    for wanted in ["mean/1", "vpush", "istore", "I/O request", "empty-register"] {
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
fn users_text_stays_text() {
    let site = site(&[("<script>.asm", MARKUP)]);
    for (name, page) in site.iter().filter(|(name, _)| name.ends_with(".html")) {
        assert_eq!(page.matches("<script").count(), 1, "{name}");
    }
    assert!(site["file-script.html"].contains("**bold**"));
    let source = &site["source-script.html"];
    assert!(source.contains("<samp>; still the literal &lt;script&gt;&quot;</samp>"), "{source}");
}
