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

/// trybuild builds the dependencies again, and optimizing them would take most of its time.
const CONFIG: &str = "[profile.dev.package.'*']\nopt-level = 0\n";

#[test]
fn errors() {
    // `include_specs!` looks beside the manifest, and trybuild writes one of its own.
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../tests/trybuild/qnnspec-macros");
    for (path, text) in
        [("specs/ops/myops/swish.yaml", BROKEN_SPEC), (".cargo/config.toml", CONFIG)]
    {
        fs::create_dir_all(project.join(path).parent().unwrap()).unwrap();
        fs::write(project.join(path), text).unwrap();
    }

    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
