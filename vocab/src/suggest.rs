/// The candidate that `typed` is most likely a slip for, if any is near enough to offer.
pub fn closest<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    /// No name is this long, and the distance is quadratic.
    const LONGEST: usize = 200;

    let typed: String = typed.to_lowercase().chars().take(LONGEST).collect();
    let allowed = typed.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .map(|name| (strsim::osa_distance(&typed, &name.as_ref().to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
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
}
