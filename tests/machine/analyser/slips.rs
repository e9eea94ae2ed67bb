//! Small mistakes, of the kinds that people make.

use fastrand::Rng;

use super::state::REGISTERS;

/// Whether a piece can go without breaking the program's outline.
pub fn is_plain(piece: &str) -> bool {
    !piece.starts_with('.') && !piece.ends_with(".end")
}

/// Every use of one register in a piece becomes a use of another.
fn rename(piece: &str, from: usize, to: usize) -> String {
    let word = |word: &str| match word.split_at_checked(1) {
        Some((sigil @ ("%" | "*"), number)) if number == from.to_string() => format!("{sigil}{to}"),
        _ => word.into(),
    };
    let line = |line: &str| line.split(' ').map(word).collect::<Vec<_>>().join(" ");
    piece.lines().map(line).collect::<Vec<_>>().join("\n")
}

fn attempt(pieces: &mut Vec<String>, random: &mut Rng) -> Option<()> {
    let at = random.usize(..pieces.len());
    let piece = Some(pieces[at].clone()).filter(|piece| is_plain(piece))?;
    let (a, b) = (random.usize(REGISTERS), random.usize(REGISTERS));
    let replaced = |from: &str, to: &str| piece.replacen(from, to, 1);
    let is_single = piece.lines().count() == 1;
    let slipped = match random.u32(..14) {
        0 => "nop".into(),
        1 if is_single => format!("{piece}\n{piece}"),
        2 if is_plain(&pieces[at + 1]) => pieces.remove(at + 1) + "\n" + &piece,
        3 => match random.u32(..4) {
            0 => format!("delete %{a}\n{piece}"),
            1 => format!("swap %{a} %{b}\n{piece}"),
            2 => format!("move %{a} %{b}\n{piece}"),
            _ => format!("izero %{a}\n{piece}"),
        },
        4 => replaced("copy", "move"),
        5 => replaced("*", "%"),
        6 if is_single => replaced(&format!("%{a}"), &format!("*{a}")),
        7 if is_single => replaced("integer", "float"),
        8 => replaced("swap", "move"),
        9 if piece.starts_with("vpop") => format!("vpop void {}", piece.rsplit(' ').next()?),
        _ => rename(&piece, a, b),
    };
    (slipped != piece).then(|| pieces[at] = slipped)
}

/// Makes one mistake somewhere.
pub fn slip(pieces: &mut Vec<String>, random: &mut Rng) {
    while attempt(pieces, random).is_none() {}
}
