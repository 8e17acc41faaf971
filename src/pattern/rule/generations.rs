//! The notations of Generations rules: `345/2/4`, `B2/S345/C4` and `g4b2s345` are the same, and `MAP.../4` is another.

/// The base rule and the digits of the number of states, if `name` has that form.
pub(super) fn split_count(name: &str) -> Option<(String, String)> {
    let lower = name.to_ascii_lowercase();
    let (body, suffix) = lower.split_at(lower.strip_suffix(['h', 'v']).unwrap_or(&lower).len());
    let (base, count) = if lower.starts_with("map") {
        name.rsplit_once('/')?
    } else if let Some(rest) = body.strip_prefix('g') {
        let (count, base) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        (base.strip_prefix('/').unwrap_or(base), count)
    } else if body.matches('/').count() == 2 {
        body.rsplit_once('/').map(|(base, count)| (base, count.strip_prefix(['c', 'g']).unwrap_or(count)))?
    } else {
        body.rsplit_once('g')?
    };
    let is_count = !count.is_empty() && count.bytes().all(|byte| byte.is_ascii_digit());
    is_count.then(|| (format!("{base}{suffix}"), count.into()))
}

/// `base` is a MAP rule, or is of the form `B2/S345`, perhaps with `H` or `V`. The result has the order that Golly uses.
pub(super) fn spell(base: &str, states: u16) -> String {
    if base.starts_with("MAP") {
        return format!("{base}/{states}");
    }
    let (body, suffix) = base.split_at(base.trim_end_matches(['H', 'V']).len());
    let (birth, survival) = body[1..].split_once("/S").unwrap_or_default();
    format!("{survival}/{birth}/{states}{suffix}")
}
