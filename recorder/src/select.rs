//! Which suites the words on a command line mean.

use std::path::Path;

use anyhow::{Result, bail};
use qnnspec_codegen::Suite;
use qnnspec_vocab::closest;

/// The suites that any of `words` names, in their own order.
pub fn select<'a>(all: &'a [Suite], words: &[String]) -> Result<Vec<&'a Suite>> {
    let names: Vec<Names> = all.iter().map(Names::of).collect();
    let mut chosen = Vec::new();
    for word in words {
        chosen.extend(positions(&names, word)?);
    }
    Ok(all.iter().enumerate().filter(|(at, _)| chosen.contains(at)).map(|(_, s)| s).collect())
}

/// An op wins over a family of the same name, which `index/` selects.
fn positions(all: &[Names], word: &str) -> Result<Vec<usize>> {
    let dotted = word.replace("::", ".");
    let folder = word.trim_end_matches('/').trim_start_matches("specs/").trim_start_matches("ops/");
    let matching = |is_match: &dyn Fn(&Names) -> bool| -> Vec<usize> {
        (0..all.len()).filter(|&at| is_match(&all[at])).collect()
    };
    let ops = matching(&|names| names.own.contains(&dotted.as_str()));
    let in_any_case =
        || matching(&|names| names.own.iter().any(|it| it.eq_ignore_ascii_case(&dotted)));
    let family = matching(&|names| names.family == folder);
    let found = [ops, family].into_iter().find(|it| !it.is_empty()).unwrap_or_else(in_any_case);
    if found.is_empty() {
        let known = all.iter().flat_map(|names| names.own.iter().copied().chain([names.family]));
        let hint = closest(&dotted, known).map(|near| format!("; did you mean `{near}`?"));
        bail!("no op, spec file or family is called `{word}`{}", hint.unwrap_or_default());
    }
    Ok(found)
}

struct Names<'a> {
    own: Vec<&'a str>,
    family: &'a str,
}

impl<'a> Names<'a> {
    fn of(suite: &'a Suite) -> Self {
        Self::new(&suite.name, &suite.spec, &suite.family)
    }

    /// The name with or without its namespace and its overload, and the spec's path or stem.
    fn new(name: &'a str, spec: &'a str, family: &'a str) -> Self {
        let mut own = vec![name, spec];
        // The file of a QNN op often has the stem of an ATen op's.
        let stem = Path::new(spec).file_stem().filter(|_| !name.starts_with("qnn."));
        own.extend(stem.and_then(|stem| stem.to_str()));
        if let Some((_, local)) = name.split_once('.') {
            own.push(local);
            if let Some((packet, overload)) = local.split_once('.') {
                own.extend([packet, &name[..name.len() - overload.len() - 1]]);
            }
        }
        Self { own, family }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(word: &str) -> Result<Vec<usize>> {
        let all = [
            Names::new("aten.var.correction", "specs/ops/reduce/variance.yaml", "reduce"),
            Names::new("aten.var.dim", "specs/ops/reduce/variance.yaml", "reduce"),
            Names::new("aten.index.Tensor", "specs/ops/index/index.yaml", "index"),
            Names::new("aten.gather.default", "specs/ops/index/gather.yaml", "index"),
        ];
        positions(&all, word)
    }

    #[test]
    fn a_word_names_an_op_a_file_or_a_family() {
        for word in ["var", "aten.var", "variance", "reduce", "specs/ops/reduce/variance.yaml"] {
            assert_eq!(chosen(word).unwrap(), [0, 1], "{word}");
        }
        for word in ["var.dim", "aten.var.dim", "aten::var.dim"] {
            assert_eq!(chosen(word).unwrap(), [1], "{word}");
        }
    }

    #[test]
    fn a_slash_tells_a_family_from_an_op() {
        assert_eq!(chosen("index").unwrap(), [2]);
        assert_eq!(chosen("index/").unwrap(), [2, 3]);
    }

    #[test]
    fn a_typo_gets_a_suggestion() {
        assert!(chosen("gahter").unwrap_err().to_string().ends_with("did you mean `gather`?"));
    }
}
