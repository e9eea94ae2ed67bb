//! Which function a place belongs to.

use crate::source::Span;

/// The outermost functions, closures and blocks of a source, in order.
#[derive(Clone, Debug, Default)]
pub struct Outline(Vec<(Span, String)>);

impl Outline {
    /// The extent and name of the body that holds `offset`.
    pub fn around(&self, offset: u32) -> Option<(Span, &str)> {
        let (span, name) = self.0.get(self.0.partition_point(|(span, _)| span.end <= offset))?;
        (span.start <= offset).then_some((*span, name))
    }
}

impl<'a> FromIterator<(Span, &'a str)> for Outline {
    fn from_iter<I: IntoIterator<Item = (Span, &'a str)>>(bodies: I) -> Self {
        let mut bodies: Vec<_> = bodies.into_iter().filter(|(span, _)| !span.is_empty()).collect();
        bodies.sort_by_key(|(span, _)| span.start);
        bodies.dedup_by(|(inner, _), (outer, _)| outer.contains(*inner));
        Self(bodies.into_iter().map(|(span, name)| (span, name.to_owned())).collect())
    }
}
