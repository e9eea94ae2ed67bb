//! A cursor over untrusted bytes.

/// What is wrong with a module, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at byte offset {offset}: {problem}")]
pub struct FormatError {
    /// The offset from the start of the file.
    pub offset: usize,
    /// What was expected or found there.
    pub problem: String,
}

pub(super) type Result<T> = std::result::Result<T, FormatError>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Reader<'a> {
    rest: &'a [u8],
    /// The file offset of the first byte of `rest`.
    offset: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], offset: usize) -> Self {
        Self { rest: bytes, offset }
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn error(&self, problem: impl Into<String>) -> FormatError {
        FormatError { offset: self.offset, problem: problem.into() }
    }

    /// The next `length` bytes. A length is only a claim until this has checked it.
    #[inline]
    pub fn take(&mut self, length: u64, what: &str) -> Result<&'a [u8]> {
        let split =
            usize::try_from(length).ok().and_then(|length| self.rest.split_at_checked(length));
        let (taken, rest) = split.ok_or_else(|| {
            self.error(format!(
                "{what} needs {length} bytes, but only {} are left",
                self.rest.len()
            ))
        })?;
        *self = Self::new(rest, self.offset + taken.len());
        Ok(taken)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self, what: &str) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N as u64, what)?);
        Ok(array)
    }

    /// A little-endian 64-bit size or offset.
    pub fn size(&mut self, what: &str) -> Result<u64> {
        self.array(what).map(u64::from_le_bytes)
    }

    /// A size, and a reader of that many bytes.
    pub fn section(&mut self, what: &str) -> Result<Self> {
        let size = self.size(what)?;
        let offset = self.offset;
        Ok(Self::new(self.take(size, what)?, offset))
    }

    /// The bytes before the next NUL, which is skipped.
    pub fn terminated(&mut self, what: &str) -> Result<&'a [u8]> {
        let length = memchr::memchr(0, self.rest)
            .ok_or_else(|| self.error(format!("{what} has no closing NUL")))?;
        Ok(&self.take(length as u64 + 1, what)?[..length])
    }

    pub fn name(&mut self, what: &str) -> Result<&'a str> {
        let start = *self;
        str::from_utf8(self.terminated(what)?)
            .map_err(|_| start.error(format!("{what} is not UTF-8")))
    }

    /// Applies `read` until nothing is left.
    pub fn all<T>(mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.rest.is_empty() {
            items.push(read(&mut self)?);
        }
        Ok(items)
    }
}
