//! "Did you mean".

/// Longer words are not compared, because an edit distance takes quadratic time.
const MAX_WORD_BYTES: usize = 128;

/// The candidate that is most like `word`, if any is like enough. Ties go to the first by name.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > MAX_WORD_BYTES {
        return None;
    }
    let limit = (word.chars().count() / 3).clamp(1, 3);
    let distance = |candidate: &str| {
        if candidate.eq_ignore_ascii_case(word) { 0 } else { strsim::osa_distance(word, candidate) }
    };
    candidates
        .into_iter()
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= limit)
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(distance, _)| distance <= limit)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Suggests among a user's own names, within a budget.
///
/// Both the mistakes and the candidates can grow with the file, so without one the time would be
/// quadratic.
#[derive(Debug)]
pub struct Suggester {
    comparisons_left: usize,
}

impl Suggester {
    /// A budget for finding names among `candidates` of them.
    pub fn among(candidates: usize) -> Self {
        Self { comparisons_left: 4 * candidates + 2_000 }
    }

    /// Like [`closest`], until the budget is spent.
    pub fn closest<'a>(
        &mut self,
        word: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        if self.comparisons_left == 0 {
            return None;
        }
        let left = &mut self.comparisons_left;
        closest(word, candidates.into_iter().inspect(|_| *left = left.saturating_sub(1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_near_misses_are_suggested() {
        let names = ["print", "ptr", "vpush"];
        assert_eq!(closest("pritn", names), Some("print"));
        assert_eq!(closest("VPUSH", names), Some("vpush"));
        assert_eq!(closest("launch", names), None);
    }
}
