//! The container: a module's header, tables and code.

use std::io::{self, Write};
use std::ops::Range;

use super::reader::{Reader, Result};
use crate::ir::ENTRY_NAME;

const MAGIC: &[u8; 5] = b"VIUA\0";

/// Whether a module can be run or only linked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// It starts at a generated function that calls main.
    #[default]
    Executable,
    /// It lists its jumps, so that it can be moved.
    Library,
}

/// A function or block, and where its code starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its name.
    pub name: String,
    /// The offset of its first instruction in the code.
    pub offset: usize,
}

/// A function or block, and all of its code.
pub(crate) struct Extent<'a> {
    pub entry: &'a Entry,
    pub is_block: bool,
    pub range: Range<usize>,
}

/// A module with its code undecoded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    /// What it is.
    pub kind: Kind,
    /// The `.info:` entries, sorted by key.
    pub metadata: Vec<(String, String)>,
    /// The code offset of each jump address. Only a library's file holds them.
    pub jumps: Vec<usize>,
    /// The functions that it declares with `.signature:`.
    pub function_signatures: Vec<String>,
    /// The blocks that it declares with `.bsignature:`.
    pub block_signatures: Vec<String>,
    /// The modules that the kernel loads with it.
    pub dynamic_imports: Vec<String>,
    /// Its blocks.
    pub blocks: Vec<Entry>,
    /// Its functions and closures.
    pub functions: Vec<Entry>,
    /// Its instructions.
    pub code: Vec<u8>,
}

impl Image {
    /// Reads a module's tables, and checks that they point into its code.
    ///
    /// # Errors
    ///
    /// If the bytes are no module, or a truncated or corrupt one.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes, 0);
        if !Self::is_module(bytes) {
            return Err(reader.error("this is not a Viua module: it does not start with `VIUA`"));
        }
        reader.take(MAGIC.len() as u64, "the magic number")?;
        let at_kind = reader;
        let kind = match reader.array("the module's kind")? {
            [b'E'] => Kind::Executable,
            [b'L'] => Kind::Library,
            _ => return Err(at_kind.error("the module's kind is neither `E` nor `L`")),
        };
        let metadata = reader.section("the metadata")?.all(|entry| {
            Ok((
                entry.name("a metadata key")?.into(),
                String::from_utf8_lossy(entry.terminated("a metadata value")?).into(),
            ))
        })?;
        let count = if kind == Kind::Library { reader.size("the jump table")? } else { 0 };
        let start = reader.offset();
        let jumps = Reader::new(reader.take(count.saturating_mul(8), "the jump table")?, start);
        let mut names =
            |what| reader.section(what)?.all(|names| names.name("a name").map(String::from));
        let function_signatures = names("the function signatures")?;
        let block_signatures = names("the block signatures")?;
        let dynamic_imports = names("the dynamic imports")?;
        let (blocks, functions) =
            (reader.section("the block table")?, reader.section("the function table")?);
        let code = reader.section("the code")?.rest();
        if !reader.rest().is_empty() {
            return Err(reader.error("there are bytes after the end of the code"));
        }

        // Reads the offset of `room` bytes that must lie within the code.
        let offset = |reader: &mut Reader<'_>, room: u64| {
            let at = *reader;
            let offset = reader.size("a code offset")?;
            if offset.saturating_add(room) > code.len() as u64 {
                return Err(at.error(format!(
                    "offset {offset} lies outside the code, which has {} bytes",
                    code.len()
                )));
            }
            Ok(offset as usize)
        };
        let entry = |reader: &mut Reader<'_>| {
            Ok(Entry { name: reader.name("a name")?.into(), offset: offset(reader, 1)? })
        };
        let image = Self {
            kind,
            metadata,
            jumps: jumps.all(|reader| offset(reader, 8))?,
            function_signatures,
            block_signatures,
            dynamic_imports,
            blocks: blocks.all(entry)?,
            functions: functions.all(entry)?,
            code: code.to_vec(),
        };
        let starts = image.blocks.iter().chain(&image.functions).map(|entry| entry.offset);
        if starts.min().unwrap_or(code.len()) != 0 {
            return Err(blocks.error("no function or block starts where the code does"));
        }
        if kind == Kind::Executable && image.functions.iter().all(|entry| entry.name != ENTRY_NAME)
        {
            return Err(functions.error(format!("this executable has no `{ENTRY_NAME}` function")));
        }
        Ok(image)
    }

    /// Every function and block, in the order of their code. Each ends where the next starts.
    pub(crate) fn extents(&self) -> Vec<Extent<'_>> {
        let extent = |is_block| move |entry| Extent { entry, is_block, range: 0..0 };
        let functions = self.functions.iter().map(extent(false));
        let mut extents: Vec<_> = self.blocks.iter().map(extent(true)).chain(functions).collect();
        extents.sort_by_key(|extent| extent.entry.offset);
        let mut end = self.code.len();
        for extent in extents.iter_mut().rev() {
            extent.range = extent.entry.offset..end;
            end = extent.entry.offset;
        }
        extents
    }

    /// Whether the bytes start as a module does.
    pub fn is_module(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Writes the module's file.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.header())?;
        out.write_all(&self.code)
    }

    /// The module's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&self.header()[..], &self.code].concat()
    }

    /// Everything that precedes the code.
    pub(crate) fn header(&self) -> Vec<u8> {
        let mut out = MAGIC.to_vec();
        out.push(if self.kind == Kind::Library { b'L' } else { b'E' });
        section(&mut out, self.metadata.iter().flat_map(|(key, value)| [key, value]), push_name);
        if self.kind == Kind::Library {
            push_size(&mut out, self.jumps.len());
            self.jumps.iter().for_each(|&offset| push_size(&mut out, offset));
        }
        for names in [&self.function_signatures, &self.block_signatures, &self.dynamic_imports] {
            section(&mut out, names, push_name);
        }
        for entries in [&self.blocks, &self.functions] {
            section(&mut out, entries, |out, entry| {
                push_name(out, &entry.name);
                push_size(out, entry.offset);
            });
        }
        push_size(&mut out, self.code.len());
        out
    }
}

fn push_size(out: &mut Vec<u8>, size: usize) {
    out.extend((size as u64).to_le_bytes());
}

fn push_name(out: &mut Vec<u8>, name: impl AsRef<[u8]>) {
    out.extend(name.as_ref());
    out.push(0);
}

/// Writes the items after their size in bytes.
fn section<T>(
    out: &mut Vec<u8>,
    items: impl IntoIterator<Item = T>,
    push: impl Fn(&mut Vec<u8>, T),
) {
    push_size(out, 0);
    let start = out.len();
    items.into_iter().for_each(|item| push(out, item));
    let size = (out.len() - start) as u64;
    out[start - 8..start].copy_from_slice(&size.to_le_bytes());
}
