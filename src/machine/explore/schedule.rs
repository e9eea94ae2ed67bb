//! The name of one run.

use std::fmt;
use std::str::FromStr;

/// Says which run of a program is meant: the decisions at which it departs from the first choice.
///
/// It is written `first` if there are none, and otherwise like `2.1-5.3`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schedule {
    /// The number of each such decision, in order, and of its choice.
    pub(super) departures: Vec<(u32, u32)>,
}

const NO_DEPARTURES: &str = "first";

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> =
            self.departures.iter().map(|(at, choice)| format!("{at}.{choice}")).collect();
        if parts.is_empty() { f.write_str(NO_DEPARTURES) } else { f.write_str(&parts.join("-")) }
    }
}

impl FromStr for Schedule {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == NO_DEPARTURES {
            return Ok(Self::default());
        }
        let departure = |part: &str| {
            let (at, choice) = part.split_once('.')?;
            at.parse().ok().zip(choice.parse().ok())
        };
        let departures: Option<Vec<_>> = text.split('-').map(departure).collect();
        departures
            .filter(|departures| departures.is_sorted_by(|a: &(u32, u32), b| a.0 < b.0))
            .map(|departures| Self { departures })
            .ok_or("expected a schedule that `viua explore` printed, such as `first` or `2.1-5.3`")
    }
}
