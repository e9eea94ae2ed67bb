//! Texts: UTF-8 that is indexed by character.
//!
//! A short text needs no allocation. A longer one is a prefix of a buffer that its copies share.
//! Appending to the text that ends the buffer writes into the spare capacity, which no other text
//! can see, so building a text piece by piece takes linear time.

use std::cell::{Ref, RefCell};
use std::ops::{Deref, Range};
use std::rc::Rc;

use super::meter::{Charge, Meter};

const SHORT_BYTES: usize = size_of::<u128>();
/// A buffer remembers the offset of one character in this many.
const STRIDE: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Text {
    size: u32,
    characters: u32,
    /// The bytes of a short text, least significant first and padded with zeros. As numbers they are
    /// joined and cut in the processor's registers.
    short: [u64; 2],
    long: Option<Rc<Buffer>>,
}

#[derive(Debug)]
struct Buffer {
    /// Never reallocated, so that a short text cannot keep a huge buffer alive.
    bytes: RefCell<Vec<u8>>,
    /// Filled on demand, and only for a text that is not ASCII.
    offsets: RefCell<Vec<u32>>,
    _charge: Charge,
}

impl Buffer {
    fn new(left: &[u8], right: &[u8], spare: usize, meter: &Meter) -> Rc<Self> {
        let mut bytes = Vec::with_capacity(left.len() + right.len() + spare);
        bytes.extend_from_slice(left);
        bytes.extend_from_slice(right);
        let _charge = meter.hold(size_of::<Self>() + bytes.capacity());
        Rc::new(Self { bytes: bytes.into(), offsets: RefCell::default(), _charge })
    }
}

/// The bytes of a text.
pub(super) enum Utf8<'a> {
    Short([u8; SHORT_BYTES], usize),
    Long(Ref<'a, [u8]>),
}

impl Deref for Utf8<'_> {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Short(bytes, size) => &bytes[..*size],
            Self::Long(bytes) => bytes,
        }
    }
}

fn starts_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| starts_character(byte)).count()
}

/// The offset of the character that lies `count` characters after the one at `offset`.
fn skip(bytes: &[u8], offset: usize, count: usize) -> usize {
    (offset..bytes.len())
        .filter(|&at| starts_character(bytes[at]))
        .nth(count)
        .unwrap_or(bytes.len())
}

impl Text {
    /// The text of some bytes, if they are valid UTF-8.
    #[inline(always)]
    pub fn new(bytes: &[u8], meter: &Meter) -> Option<Self> {
        let characters = match bytes.is_ascii() {
            true => bytes.len(),
            false => str::from_utf8(bytes).ok()?.chars().count(),
        };
        Some(Self::of_valid(bytes, characters, meter))
    }

    #[inline(always)]
    fn of_valid(bytes: &[u8], characters: usize, meter: &Meter) -> Self {
        // The memory limit keeps both far below 4 GiB.
        let (size, characters) = (bytes.len() as u32, characters as u32);
        if bytes.len() > SHORT_BYTES {
            return Self::long(Buffer::new(bytes, &[], 0, meter), size, characters);
        }
        let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        let (low, high) = bytes.split_at(bytes.len().min(size_of::<u64>()));
        Self { size, characters, short: [word(low), word(high)], long: None }
    }

    #[inline(always)]
    fn short(bits: u128, size: u32, characters: u32) -> Self {
        Self { size, characters, short: [bits as u64, (bits >> 64) as u64], long: None }
    }

    #[inline(always)]
    fn long(buffer: Rc<Buffer>, size: u32, characters: u32) -> Self {
        Self { size, characters, short: [0; 2], long: Some(buffer) }
    }

    #[inline(always)]
    fn bits(&self) -> u128 {
        u128::from(self.short[1]) << 64 | u128::from(self.short[0])
    }

    /// The number of characters.
    #[inline]
    pub fn len(&self) -> usize {
        self.characters as usize
    }

    #[inline(always)]
    pub fn bytes(&self) -> Utf8<'_> {
        let size = self.size as usize;
        match &self.long {
            None => Utf8::Short(self.bits().to_le_bytes(), size),
            Some(buffer) => Utf8::Long(Ref::map(buffer.bytes.borrow(), |bytes| &bytes[..size])),
        }
    }

    #[inline(always)]
    pub fn concatenate(&self, right: &Self, meter: &Meter) -> Self {
        let (size, characters) = (self.size + right.size, self.characters + right.characters);
        if size as usize <= SHORT_BYTES {
            let bits = self.bits() | right.bits().unbounded_shl(8 * self.size);
            return Self::short(bits, size, characters);
        }
        Self::long(self.extended(&right.bytes(), meter), size, characters)
    }

    /// A buffer that starts with this text and then these bytes.
    fn extended(&self, more: &[u8], meter: &Meter) -> Rc<Buffer> {
        // Borrowing fails if `more` lies in the same buffer.
        if let Some(buffer) = &self.long
            && let Ok(mut bytes) = buffer.bytes.try_borrow_mut()
            && bytes.len() == self.size as usize
            && bytes.capacity() - bytes.len() >= more.len()
        {
            bytes.extend_from_slice(more);
            return buffer.clone();
        }
        Buffer::new(&self.bytes(), more, self.size as usize / 2, meter)
    }

    /// The characters in a range, which must lie within the text.
    #[inline(always)]
    pub fn slice(&self, range: Range<usize>, meter: &Meter) -> Self {
        let characters = range.len();
        let offsets = match self.size == self.characters {
            true => range,
            false => self.offsets(range),
        };
        if self.long.is_some() {
            return Self::of_valid(&self.bytes()[offsets], characters, meter);
        }
        let (start, size) = (offsets.start as u32, offsets.len() as u32);
        let bits = self.bits().unbounded_shr(8 * start) & !u128::MAX.unbounded_shl(8 * size);
        Self::short(bits, size, characters as u32)
    }

    /// The bytes of a range of characters.
    fn offsets(&self, range: Range<usize>) -> Range<usize> {
        let bytes = self.bytes();
        let start = self.offset(&bytes, range.start);
        start..skip(&bytes, start, range.len())
    }

    fn offset(&self, bytes: &[u8], index: usize) -> usize {
        let Some(buffer) = &self.long else { return skip(bytes, 0, index) };
        let mut offsets = buffer.offsets.borrow_mut();
        while offsets.len() <= index / STRIDE {
            let next = offsets.last().map_or(0, |&last| skip(bytes, last as usize, STRIDE));
            offsets.push(next as u32);
        }
        skip(bytes, offsets[index / STRIDE] as usize, index % STRIDE)
    }

    /// How many characters both texts start with.
    pub fn common_prefix(&self, other: &Self) -> usize {
        let (left, right) = (self.bytes(), other.bytes());
        let size = left.iter().zip(&*right).take_while(|(left, right)| left == right).count();
        let is_cut = left.get(size).is_some_and(|&byte| !starts_character(byte));
        count_characters(&left[..size]) - usize::from(is_cut)
    }

    /// How many characters both texts end with. As on the kernel, the first character of a text
    /// never counts.
    pub fn common_suffix(&self, other: &Self) -> usize {
        let (left, right) = (self.bytes(), other.bytes());
        let pairs = left.iter().rev().zip(right.iter().rev());
        let size = pairs.take_while(|(left, right)| left == right).count();
        let most = self.len().min(other.len()).saturating_sub(1);
        count_characters(&left[left.len() - size..]).min(most)
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size
            && self.short == other.short
            && (self.long.is_none() || *self.bytes() == *other.bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn string(text: &Text) -> String {
        String::from_utf8(text.bytes().to_vec()).unwrap()
    }

    /// Texts that share buffers are made from one another, and each must keep its own characters.
    #[test]
    fn texts_behave_as_vectors_of_characters() {
        let (meter, mut random) = (Meter::default(), fastrand::Rng::with_seed(1));
        let pair =
            |text: &str| (Text::new(text.as_bytes(), &meter).unwrap(), text.chars().collect());
        let mut pool: Vec<(Text, Vec<char>)> = ["", "a", "é", "è", "語b", "🦀"].map(pair).into();
        for _ in 0..3000 {
            let recent = pool.len() - 1 - random.usize(..3);
            let ((left, left_model), (right, right_model)) =
                (&pool[recent], &pool[random.usize(..pool.len()) % random.usize(6..99)]);
            let same = |(left, right): &(&char, &char)| left == right;
            let prefix = left_model.iter().zip(right_model).take_while(same).count();
            let tails = left_model.iter().skip(1).rev().zip(right_model.iter().skip(1).rev());
            assert_eq!(left.common_prefix(right), prefix);
            assert_eq!(left.common_suffix(right), tails.take_while(same).count());

            let end = random.usize(..=left.len());
            let range = random.usize(..=end)..end;
            let part = (left.slice(range.clone(), &meter), left_model[range].to_vec());
            assert_eq!(string(&part.0), String::from_iter(&part.1));
            let whole = (left.concatenate(right, &meter), [&left_model[..], right_model].concat());
            pool.push(if whole.1.len() > 300 { part } else { whole });
        }
        for (text, model) in pool {
            assert_eq!((string(&text), text.len()), (String::from_iter(&model), model.len()));
        }
    }

    #[test]
    fn appending_copies_a_text_only_now_and_then() {
        let meter = Meter::default();
        let piece = Text::new("é".as_bytes(), &meter).unwrap();
        let (mut text, mut copied) = (piece.clone(), 0);
        for _ in 0..100_000 {
            let longer = text.concatenate(&piece, &meter);
            if !longer.long.iter().zip(&text.long).any(|(new, old)| Rc::ptr_eq(new, old)) {
                copied += text.size;
            }
            text = longer;
        }
        assert!(copied < 4 * text.size, "{copied} bytes were copied");
    }
}
