//! Texts: UTF-8 that is indexed by character.
//!
//! A short text needs no allocation. A longer one is a prefix of a buffer that its copies share.
//! Appending to the text that ends the buffer writes into the spare capacity, which no other text
//! can see, so building a text piece by piece takes linear time.

use std::cell::{Ref, RefCell};
use std::ops::{Deref, Range};
use std::rc::Rc;

use super::meter::{Charge, Meter};

const INLINE_BYTES: usize = 23;
/// A buffer remembers the offset of one character in this many.
const STRIDE: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Text {
    size: u32,
    characters: u32,
    storage: Storage,
}

#[derive(Clone, Debug)]
enum Storage {
    Inline([u8; INLINE_BYTES]),
    Shared(Rc<Buffer>),
}

#[derive(Debug)]
struct Buffer {
    /// Never reallocated, so that a short text cannot keep a huge buffer alive.
    bytes: RefCell<Vec<u8>>,
    /// Filled on demand, and only for a text that is not ASCII.
    offsets: RefCell<Vec<usize>>,
    _charge: Charge,
}

/// The bytes of a text.
pub(super) enum Utf8<'a> {
    Inline(&'a [u8]),
    Shared(Ref<'a, [u8]>),
}

impl Deref for Utf8<'_> {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Inline(bytes) => bytes,
            Self::Shared(bytes) => bytes,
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
    #[inline]
    pub fn new(bytes: &[u8], meter: &Meter) -> Option<Self> {
        let characters = match bytes.is_ascii() {
            true => bytes.len(),
            false => str::from_utf8(bytes).ok()?.chars().count(),
        };
        Some(Self::join(bytes, &[], characters, 0, meter))
    }

    #[inline]
    fn join(left: &[u8], right: &[u8], characters: usize, spare: usize, meter: &Meter) -> Self {
        let size = left.len() + right.len();
        let storage = if size <= INLINE_BYTES {
            let mut bytes = [0; INLINE_BYTES];
            bytes[..left.len()].copy_from_slice(left);
            bytes[left.len()..size].copy_from_slice(right);
            Storage::Inline(bytes)
        } else {
            let mut bytes = Vec::with_capacity(size + spare);
            bytes.extend_from_slice(left);
            bytes.extend_from_slice(right);
            let _charge = meter.hold(size_of::<Buffer>() + bytes.capacity());
            let (bytes, offsets) = (bytes.into(), RefCell::default());
            Storage::Shared(Rc::new(Buffer { bytes, offsets, _charge }))
        };
        // The memory limit keeps both far below 4 GiB.
        Self { size: size as u32, characters: characters as u32, storage }
    }

    /// The number of characters.
    #[inline]
    pub fn len(&self) -> usize {
        self.characters as usize
    }

    #[inline(always)]
    pub fn bytes(&self) -> Utf8<'_> {
        let size = self.size as usize;
        match &self.storage {
            Storage::Inline(bytes) => Utf8::Inline(&bytes[..size]),
            Storage::Shared(buffer) => {
                Utf8::Shared(Ref::map(buffer.bytes.borrow(), |bytes| &bytes[..size]))
            }
        }
    }

    #[inline]
    pub fn concatenate(&self, right: &Self, meter: &Meter) -> Self {
        let (size, characters) = (self.size + right.size, self.characters + right.characters);
        let right = right.bytes();
        // Borrowing fails if `right` lies in the same buffer.
        if let Storage::Shared(buffer) = &self.storage
            && let Ok(mut bytes) = buffer.bytes.try_borrow_mut()
            && bytes.len() == self.size as usize
            && bytes.capacity() >= size as usize
        {
            bytes.extend_from_slice(&right);
            return Self { size, characters, storage: self.storage.clone() };
        }
        let left = self.bytes();
        Self::join(&left, &right, characters as usize, left.len() / 2, meter)
    }

    /// The characters in a range, which must lie within the text.
    #[inline]
    pub fn slice(&self, range: Range<usize>, meter: &Meter) -> Self {
        let bytes = self.bytes();
        let offsets = if self.size == self.characters {
            range.clone()
        } else {
            self.offset(&bytes, range.start)..self.offset(&bytes, range.end)
        };
        Self::join(&bytes[offsets], &[], range.len(), 0, meter)
    }

    fn offset(&self, bytes: &[u8], index: usize) -> usize {
        let Storage::Shared(buffer) = &self.storage else { return skip(bytes, 0, index) };
        let mut offsets = buffer.offsets.borrow_mut();
        while offsets.len() <= index / STRIDE {
            let next = offsets.last().map_or(0, |&last| skip(bytes, last, STRIDE));
            offsets.push(next);
        }
        skip(bytes, offsets[index / STRIDE], index % STRIDE)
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
        *self.bytes() == *other.bytes()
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
            if longer.bytes().as_ptr() != text.bytes().as_ptr() {
                copied += text.size;
            }
            text = longer;
        }
        assert!(copied < 4 * text.size, "{copied} bytes were copied");
    }
}
