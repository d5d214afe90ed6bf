/// The candidate that `typed` is most likely a slip for, if any is near enough to offer.
pub fn closest<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    /// No name is this long, and the distance is quadratic.
    const LONGEST: usize = 200;

    let written: String = typed.chars().take(LONGEST).collect();
    let typed = written.to_lowercase();
    let allowed = typed.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .map(|name| {
            let distance = strsim::osa_distance(&typed, &name.as_ref().to_lowercase());
            ((distance > 0 && !abbreviates(&written, name.as_ref()), distance), name)
        })
        .filter(|((is_slip, distance), _)| !is_slip || *distance <= allowed)
        .min_by_key(|(rank, _)| *rank)
        .map(|(_, name)| name)
}

/// Whether a name in camel case is `full` with letters left out, as `Sqrt` is `SquareRoot`.
fn abbreviates(short: &str, full: &str) -> bool {
    let mut letters = full.chars();
    let mut pairs = short.chars().zip(short.chars().skip(1));
    pairs.any(|(first, next)| first.is_uppercase() && next.is_lowercase())
        && short.chars().all(|letter| letters.any(|own| own == letter))
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn only_near_names_are_offered() {
        assert_eq!(closest("axes", ["beta", "axis"]), Some("axis"));
        assert_eq!(closest("sm8570", ["SM8650", "SM8750"]), Some("SM8750"));
        assert_eq!(closest("stride", ["beta", "axis"]), None);
    }

    #[test]
    fn an_abbreviation_wins_over_a_slip() {
        let names = ["ElementWiseRsqrt", "ElementWiseSquareRoot"];
        assert_eq!(closest("ElementWiseSqrt", names), Some("ElementWiseSquareRoot"));
        assert_eq!(closest("ElementWiseRSqrt", names), Some("ElementWiseRsqrt"));
    }
}
