//! The model's inputs and outputs. A runtime binds their bytes as PyTorch lays them out, so they
//! keep their dtypes, while their shapes may change. State is no caller's, and has the device's dtypes.

use qnnspec_graph::qnn::Source;
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Error, ModelEnd, Result, Tensor, TensorType};

use super::{Legalizer, dtypes, ranks};
use crate::device::device_type;
use crate::draft::BOUNDARY;

impl Legalizer<'_> {
    /// A new input that stands for `input`, and from which its carrier is computed.
    pub(super) fn device_input(&mut self, input: Tensor, is_state: bool) -> Tensor {
        let (b, ty) = (self.b, self.held(input, is_state));
        let Source::Input(name) = b.graph()[input].source.clone() else { return input };
        let device = b.input(&name, TensorType { shape: ranks::on_device(&ty), ..ty });
        let carrier = check_dtype(&format!("input `{name}`"), &ty)
            .map_err(|error| error.at(ModelEnd::Input(name)))
            .and_then(|()| dtypes::cast(b, device, dtypes::on_device(ty.dtype)))
            .unwrap_or_else(|error| self.stand_ins(vec![b.refused(ty, error, Vec::new())])[0]);
        self.carriers.insert(input, carrier);
        device
    }

    pub(super) fn device_output(
        &mut self,
        position: usize,
        output: Tensor,
        is_state: bool,
    ) -> Tensor {
        let (b, ty) = (self.b, self.held(output, is_state));
        if ty.numel() == 0 {
            return output;
        }
        // The reshape or cast that an earlier run added here may since have got its own precision.
        let earlier = b.graph().producer(output).map(|node| node.origin);
        b.set_origin(earlier.filter(|origin| origin.node.is_none()).unwrap_or(BOUNDARY));
        let (dtype, shape) = (dtypes::on_device(ty.dtype), ranks::on_device(&ty));
        check_dtype(&format!("output {position}"), &ty)
            .map_err(|error| error.at(ModelEnd::Output(position)))
            .and_then(|()| self.convert(output, &TensorType { dtype, shape }))
            .and_then(|inner| dtypes::cast(b, inner, ty.dtype))
            .unwrap_or_else(|error| b.refused(ty, error, vec![self.carrier(output)]))
    }

    /// In fp16, a wider state would be converted both ways in each call, and gain nothing.
    fn held(&self, end: Tensor, is_state: bool) -> TensorType {
        let ty = self.b.ty(end);
        match is_state {
            true if ty.dtype.is_float() && self.is_fp16 => TensorType { dtype: DType::F16, ..ty },
            true => TensorType { dtype: dtypes::on_device(ty.dtype), ..ty },
            false => ty,
        }
    }
}

fn check_dtype(what: &str, ty: &TensorType) -> Result<()> {
    let message = || format!("{what} is {ty}, a dtype that the HTP cannot take or give");
    device_type(ty.dtype).map(drop).ok_or_else(|| Error::unsupported(message()))
}
