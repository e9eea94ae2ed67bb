//! Programs of many libraries that import each other.

use std::collections::BTreeSet;

use super::Text;

/// Which libraries import which.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Each imports up to three of the twenty before it.
    Layers,
    /// Each imports the one before it.
    Chain,
    /// Each is small, and imports one that is large.
    Star,
}

/// One source of a project.
#[derive(Debug)]
pub struct File {
    /// The name of its module.
    pub name: String,
    /// Its `.import:` lines.
    pub imports: String,
    /// The rest of it.
    pub code: String,
}

fn file(name: String, imports: &BTreeSet<usize>, write: impl FnOnce(&mut Text)) -> File {
    let mut text = Text::default();
    write(&mut text);
    let imports = imports.iter().map(|it| format!(".import: [[dynamic]] m{it}\n")).collect();
    File { name, imports, code: text.out }
}

fn library(number: usize, imports: &BTreeSet<usize>, functions: usize) -> File {
    file(format!("m{number}"), imports, |text| {
        for function in 0..functions {
            text.function(&format!("m{number}::f{function}/1"), 2, |text| {
                put!(text, "move %0 local %0 parameters");
                (0..3).for_each(|_| {
                    put!(text, "integer %1 local 3", "add %0 local %0 local %1 local")
                });
                for import in imports.iter().filter(|_| function == 0) {
                    text.call("%0", &format!("m{import}::f0/1"), "%0");
                }
                // Otherwise the same code in one file would be full of unused functions.
                if function + 1 < functions {
                    text.call("%0", &format!("m{number}::f{}/1", function + 1), "%0");
                }
            });
        }
    })
}

impl Layout {
    pub const ALL: [Self; 3] = [Self::Layers, Self::Chain, Self::Star];

    pub fn name(self) -> &'static str {
        match self {
            Self::Layers => "layers",
            Self::Chain => "chain",
            Self::Star => "star",
        }
    }

    /// This many libraries, and then a `main` that imports all those that no library does.
    pub fn files(self, count: usize) -> impl Iterator<Item = File> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut tops = BTreeSet::new();
        (0..=count).map(move |number| {
            if number == count {
                return file("main".into(), &tops, |text| {
                    text.main(2, |text| {
                        tops.iter().for_each(|top| text.call("%1", &format!("m{top}::f0/1"), "%1"));
                    });
                });
            }
            let (imports, functions): (BTreeSet<_>, _) = match (self, number) {
                (Self::Star, 0) => ([].into(), 1800),
                (Self::Star, _) => ([0].into(), 2),
                (_, 0) => ([].into(), 20),
                (Self::Chain, _) => ([number - 1].into(), 20),
                (Self::Layers, _) => {
                    ((0..3).map(|_| random.usize(number.saturating_sub(20)..number)).collect(), 20)
                }
            };
            tops.retain(|top| !imports.contains(top));
            tops.insert(number);
            library(number, &imports, functions)
        })
    }
}
