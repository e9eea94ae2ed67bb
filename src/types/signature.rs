//! The type of a function.

use super::{Name, Type};

/// What a function takes, gives and throws. A [`Type::Variable`] stands for one type throughout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature<'t> {
    pub parameters: Vec<Type<'t>>,
    /// [`Type::EMPTY`] for a procedure, and [`Type::NEVER`] for a function that cannot return.
    pub result: Type<'t>,
    /// The tags of its exceptions, in alphabetical order.
    pub throws: Vec<Name<'t>>,
    /// Whether it can also throw exceptions with other tags.
    pub throws_unknown: bool,
}

/// The letters of the type variables, in order. Later variables add a number.
const LETTERS: &[u8; 26] = b"TUVWXYZABCDEFGHIJKLMNOPQRS";

pub(super) fn variable_name(id: u32) -> String {
    let letter = char::from(LETTERS[id as usize % LETTERS.len()]);
    match id as usize / LETTERS.len() {
        0 => letter.into(),
        number => format!("{letter}{number}"),
    }
}

/// The inverse of [`variable_name`].
pub(super) fn variable_id(name: &str) -> Option<u32> {
    let (letter, number) = name.split_at_checked(1)?;
    let letter = LETTERS.iter().position(|&it| letter.as_bytes() == [it])?;
    let number: u8 = if number.is_empty() { 0 } else { number.parse().ok()? };
    Some((usize::from(number) * LETTERS.len() + letter) as u32)
}
