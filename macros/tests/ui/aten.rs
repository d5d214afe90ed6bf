use qnnspec_macros::aten;

#[aten("aten::relu(Tensr self) -> Tensor")]
fn bad_schema(b: &Builder, input: Tensor) -> Result<Tensor> {}

#[aten("aten::relu(Tensor self) -> Tensor", ignore("inplace"))]
fn unknown_ignored(b: &Builder, input: Tensor) -> Result<Tensor> {}

#[aten("aten::relu(Tensor self) -> Tensor")]
fn no_builder(input: Tensor) -> Result<Tensor> {}

#[aten("aten::elu(Tensor self, Scalar alpha=1) -> Tensor")]
fn dropped(b: &Builder, input: Tensor) -> Result<Tensor> {}

#[aten("aten::sub.Tensor(Tensor self, Tensor other) -> Tensor")]
fn swapped(b: &Builder, other: Tensor, input: Tensor) -> Result<Tensor> {}

#[aten("aten::squeeze.dims(Tensor self, int[]? dim) -> Tensor")]
fn wrong_type(b: &Builder, input: Tensor, dim: &[i64]) -> Result<Tensor> {}

#[aten("aten::to.device(Tensor self, Device device) -> Tensor")]
fn unreadable(b: &Builder, input: Tensor, device: i64) -> Result<Tensor> {}

#[aten("aten::relu(Tensor self) -> Tensor")]
fn extra(b: &Builder, input: Tensor, slope: f64) -> Result<Tensor> {}

#[aten("aten::relu(Tensor self) -> Tensor")]
fn pattern(b: &Builder, _: Tensor) -> Result<Tensor> {}

#[aten("aten::frexp(Tensor self) -> (Tensor, Tensor)")]
fn wrong_result(b: &Builder, input: Tensor) -> Result<Tensor> {}

#[aten("aten::relu(Tensor self) -> Tensor")]
fn no_result(b: &Builder, input: Tensor) {}

fn main() {}
