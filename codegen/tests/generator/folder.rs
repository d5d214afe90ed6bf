//! A scratch folder with a tiny set of specs, which each test adds to.

use std::fs;
use std::path::{Path, PathBuf};

use qnnspec_codegen::{Diagnostics, Files, Specs};
use tempfile::TempDir;

pub const ARCHS: &str = "- name: V68\n- name: V73\n- { name: V79, min_sdk: 2.30 }\n";

pub const HELPERS: &str = r#"- fn: "add(lhs: Tensor, rhs: Tensor) -> Tensor"
  operator: "+"
  body: qnn.Add(lhs, rhs)
"#;

pub const ADD: &str = "op: Add
layout: elementwise
inputs:
  lhs: {}
  rhs: { like: lhs }
support:
  - { lhs: [float, q8, q16] }
";

pub const SOFTMAX: &str = "op: Softmax
inputs:
  input: { rank: 1..=4 }
params:
  axis: { type: u32, role: axis }
  beta: { type: f32, default: 1 }
quant:
  output: fixed(bits = 8, scale = 1 / 256, zero_point = 0)
support:
  - { input: [float, q8, q16] }
";

pub const OP: &str =
    "- op: aten::softmax.int(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor
  ignore:
    dtype: the tests do not cast
  let:
    axis: wrap_dim(self, dim)
  rules:
    - when: rank(self) == 0
      reject: it has no axis {dim}
    - decompose: |
        let sizes = shape(self).map(|length| length - 1);
        if sizes[axis] == 0 { self + 1.5 } else { qnn.Softmax(self, axis) }
  cases:
    - randn(2, 3), dim = -1
";

pub const SOC: &str = "name: SM1
aliases: [ONE]
soc_model: 1
htp_arch: V79
vtcm_mb: 8
fp16: true
min_sdk: 2.40
";

pub const OTHER_SOC: &str = "name: SM2\nsoc_model: 2\nhtp_arch: V73\nfp16: false\n";

pub const BASE: [(&str, &str); 6] = [
    ("archs.yaml", ARCHS),
    ("helpers.yaml", HELPERS),
    ("qnn/add.yaml", ADD),
    ("qnn/softmax.yaml", SOFTMAX),
    ("ops/base/softmax.yaml", OP),
    ("socs/sm1.yaml", SOC),
];

/// Where a test's own op goes.
pub const MINE: &str = "ops/mine/f.yaml";

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        BASE.into_iter().fold(folder, |folder, (path, text)| folder.with(path, text))
    }

    /// Adds or replaces a spec.
    pub fn with(self, path: &str, text: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.spec(path).parent().unwrap()).unwrap();
        fs::write(self.spec(path), text).unwrap();
        self
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn spec(&self, path: &str) -> PathBuf {
        self.root().join("specs").join(path)
    }

    pub fn load(&self) -> Result<Specs, String> {
        Specs::load(&self.root().join("specs")).map_err(|mistakes| self.show(&mistakes))
    }

    #[track_caller]
    pub fn specs(&self) -> Specs {
        self.load().unwrap_or_else(|mistakes| panic!("{mistakes}"))
    }

    #[track_caller]
    pub fn generate(&self) -> Files {
        self.specs().generate().unwrap()
    }

    #[track_caller]
    pub fn mistakes(&self) -> String {
        self.load().err().expect("the specs have no mistakes")
    }

    pub fn show(&self, mistakes: &Diagnostics) -> String {
        mistakes.to_string().replace(&self.root().join("").display().to_string(), "")
    }
}

/// The spec of `aten::f`, whose one rule is this expression.
pub fn op_of(expression: &str) -> String {
    format!(
        "- op: aten::f(Tensor self) -> Tensor\n  rules:\n    - decompose: |\n        {expression}\n  cases: [randn(3)]\n"
    )
}
