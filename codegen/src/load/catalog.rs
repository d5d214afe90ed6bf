//! What `macros/catalog.yaml` keeps of the built-in specs: enough to check and run a user's calls of them.

use serde_yaml::Value;

/// A call of a QNN op goes to its generated definition, which has these.
const GENERATED: [&str; 10] = [
    "allows",
    "clamps_by_encoding",
    "fp16_bits",
    "fuses_after",
    "identity_when",
    "known_from",
    "per_channel_from",
    "requires",
    "work",
    "works_in_output",
];

/// `spec` is a file without its tests, and `path` the parts of its name.
pub(super) fn entry(path: &[&str], mut spec: Value) -> Option<Value> {
    let is_shared = path.last() == Some(&"helpers");
    match (path, &mut spec) {
        (["archs" | "twins"], _) => {}
        ([.., "helpers"] | ["ops", ..], Value::Sequence(items)) => {
            items.iter_mut().for_each(|item| trim(item, is_shared));
        }
        (["qnn", _], Value::Mapping(keys)) => {
            keys.retain(|key, _| !GENERATED.iter().any(|own| key == own));
            let helpers = keys.get_mut("helpers").and_then(Value::as_sequence_mut);
            helpers.into_iter().flatten().for_each(|item| trim(item, false));
        }
        // A fault can name a form, and any spec can call a helper that a release has shared.
        (["rewrites" | "forms", _], Value::Sequence(items)) => {
            let is_called = items.iter().any(|item| item.get("released").is_some());
            items.retain(|it| {
                it.get("form").is_some() || (is_called && it.get("rewrite").is_none())
            });
            items.iter_mut().for_each(|item| trim(item, false));
            return (!items.is_empty()).then_some(spec);
        }
        _ => return None,
    }
    Some(spec)
}

/// An editor shows the `doc` only of what a user can name.
fn trim(item: &mut Value, is_shared: bool) {
    let Value::Mapping(keys) = item else { return };
    let is_listed = is_shared && !keys.contains_key("local") && !keys.contains_key("released");
    let is_form = keys.contains_key("form");
    keys.retain(|key, _| match key.as_str() {
        Some("doc") => is_listed || is_form,
        Some("imprecise") => false,
        _ => !is_form || key == "form",
    });
}
