//! What the macros say of their misuse. No case gets as far as needing another qnnspec crate, so
//! trybuild builds the macros alone.

use std::fs;
use std::path::Path;

const BROKEN_SPEC: &str = r#"- op: myops::swish(Tensor x, float beta) -> Tensor
  rules:
    - decompose: x * qnn.Sigmod(x * beta)
  cases:
    - randn(3), beta = "one"
"#;

#[test]
fn errors() {
    // `include_specs!` looks beside the manifest, and trybuild writes one of its own.
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../tests/trybuild/qnnspec-macros");
    let family = project.join("specs/ops/myops");
    fs::create_dir_all(&family).unwrap();
    fs::write(family.join("swish.yaml"), BROKEN_SPEC).unwrap();

    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
