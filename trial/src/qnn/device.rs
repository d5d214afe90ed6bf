//! A sample as a graph for the vendor library, in the types of one support row. It is built here
//! and not by the compiler, which would legalize the node and choose its types.

use itertools::Itertools;
use qnnspec_generated::qnn::Requantize;
use qnnspec_graph::qnn::{ParamType, Port, QnnOp};
use qnnspec_graph::vocab::{Constraint, Soc, WireType};
use qnnspec_graph::{Arg, Array, Scalar, TensorType};
use qnnspec_htp::{
    self as htp, DeviceGraph, DeviceType, Encoding, Node, Options, Param, ScaleZero, TensorKind,
    Weights, Worker,
};

use super::sample::{Operand, Sample};
use crate::Outcome;

pub struct Trial<'a> {
    sample: &'a Sample,
    /// The inputs hold only values that their forms can.
    inputs: Vec<(Form, Array)>,
    outputs: Vec<Form>,
    pub expected: Vec<Array>,
}

impl<'a> Trial<'a> {
    pub fn new(sample: &'a Sample, types: &[WireType]) -> Outcome<Self> {
        let count = sample.op.inputs.len();
        let mut trial = Self { sample, inputs: vec![], outputs: vec![], expected: vec![] };
        for Operand { input, array, .. } in &sample.operands {
            let form = trial.form(Port::Input(*input), types[*input], array);
            let held = form.rounded(array);
            trial.inputs.push((form, held));
        }
        let results = sample.on_cpu(trial.inputs.iter().map(|(_, array)| array))?;
        for (at, array) in results.into_iter().enumerate() {
            let form = trial.form(Port::Output(at), types[count + at], &array);
            trial.expected.push(form.rounded(&array));
            trial.outputs.push(form);
        }
        Ok(trial)
    }

    pub fn run(&self, worker: &mut Worker, soc: &Soc) -> Result<Vec<Array>, htp::Error> {
        let (mut graph, mut weights) = (DeviceGraph::new("forward"), Weights::new()?);
        let mut add = |form: &Form, array: &Array, kind| {
            let dims = array.shape().iter().map(|&size| size as u32).collect_vec();
            let plain =
                htp::Tensor::new(format!("t{}", graph.tensors.len()), kind, form.dtype, &dims);
            graph.add_tensor(htp::Tensor { encoding: form.encoding(), ..plain })
        };
        let (mut inputs, mut fed) = (Vec::new(), Vec::new());
        for ((form, array), input) in self.inputs.iter().zip(&self.sample.operands) {
            let kind = if input.is_constant {
                TensorKind::Static(weights.append(&form.encode(array))?)
            } else {
                fed.push(form.encode(array));
                TensorKind::Input
            };
            inputs.push(add(form, array, kind));
        }
        let results = || self.outputs.iter().zip(&self.expected);
        let outputs = results().map(|(form, array)| add(form, array, TensorKind::Output)).collect();
        let (name, op) = ("node".to_owned(), self.sample.op.vendor_name.to_owned());
        // The params of a Requantize are its output's encoding, and the compiler passes none.
        let params =
            if self.sample.op == Requantize::def() { Vec::new() } else { params(self.sample) };
        graph.nodes.push(Node { name, op, inputs, outputs, params });

        let options = Options::new(soc.soc_model).vtcm_mb(soc.vtcm_mb).fp16(soc.fp16);
        let data = worker.run(&graph, &weights, &options, &[fed])?.outputs.remove(0);
        Ok(results().zip(data).map(|((form, it), bytes)| form.decode(it.ty(), &bytes)).collect())
    }

    /// The form that the spec's quant constraints give a port.
    fn form(&self, port: Port, ty: WireType, array: &Array) -> Form {
        let plain = |dtype| Form { dtype, bits: 0, axis: None, maps: Vec::new() };
        let bits = match ty {
            WireType::Float => return plain(DeviceType::F32),
            WireType::Bool => return plain(DeviceType::Bool),
            WireType::U8 => return plain(DeviceType::U8),
            WireType::I32 => return plain(DeviceType::I32),
            WireType::I64 => return plain(DeviceType::I64),
            _ => ty.quantized_bits().expect("the other types are above"),
        };
        let of = |port| match port {
            Port::Input(at) => {
                let mut inputs = self.sample.operands.iter().zip(&self.inputs);
                inputs.find(|(operand, _)| operand.input == at).map(|(_, (form, _))| form)
            }
            Port::Output(at) => self.outputs.get(at),
        };
        let values = || array.scalars().map(Scalar::float);
        let extent = values().map(f64::abs).fold(0.0, f64::max);
        let constraints = self.sample.op.quant.iter().filter(|(own, _)| *own == port);
        let mut constrained = constraints.filter_map(|(_, constraint)| match *constraint {
            Constraint::SameAs(other) => of(other).cloned(),
            Constraint::Fixed { bits: width, scale, zero_point } => {
                (width == bits).then(|| Form::unsigned(bits, scale, zero_point as i32))
            }
            Constraint::Covers { min, max } => {
                Some(Form::covering(bits, values().chain([min, max])))
            }
            Constraint::Symmetric { bits: Some(width) } if width != bits => None,
            Constraint::Symmetric { .. } => {
                Some(Form::unsigned(bits, extent / largest_signed(bits), 1 << (bits - 1)))
            }
            Constraint::Weight { channel_axis } => {
                let channels = channel_axis.map_or(1, |axis| array.shape()[axis]);
                let scale =
                    |channel| extent / largest_signed(bits) * (1.0 + (channel % 3) as f64 / 8.0);
                Some(Form::signed(bits, channel_axis, (0..channels).map(scale)))
            }
            Constraint::Bias { input, weight } => {
                let (input, weight) = (of(input)?.maps.first()?.scale, of(weight)?);
                let channels = weight.axis.map_or(1, |_| array.ty().numel());
                let scales = weight.maps.iter().cycle().map(|map| f64::from(map.scale * input));
                Some(Form::signed(bits, weight.axis.map(|_| 0), scales.take(channels)))
            }
            Constraint::Integer | Constraint::Saturates { .. } | Constraint::ClipsTo(_) => None,
        });
        constrained.next().unwrap_or_else(|| Form::covering(bits, values()))
    }
}

/// How the HTP holds a tensor. It is quantized if it has `maps`.
#[derive(Clone)]
struct Form {
    dtype: DeviceType,
    bits: u8,
    axis: Option<usize>,
    maps: Vec<ScaleZero>,
}

impl Form {
    fn unsigned(bits: u8, scale: f64, zero_point: i32) -> Self {
        let dtype = if bits == 8 { DeviceType::UFixed8 } else { DeviceType::UFixed16 };
        Self { dtype, bits, axis: None, maps: vec![ScaleZero { scale: scale as f32, zero_point }] }
    }

    fn covering(bits: u8, values: impl Iterator<Item = f64>) -> Self {
        let (min, max) = values.chain([0.0]).minmax().into_option().expect("it has a zero");
        let scale = (max - min) / f64::from((1 << bits) - 1);
        Self::unsigned(bits, scale, (-min / scale).round() as i32)
    }

    fn signed(bits: u8, axis: Option<usize>, scales: impl Iterator<Item = f64>) -> Self {
        let dtype = match bits {
            32 => DeviceType::SFixed32,
            16 => DeviceType::SFixed16,
            _ => DeviceType::SFixed8,
        };
        let maps = scales.map(|scale| ScaleZero { scale: scale as f32, zero_point: 0 }).collect();
        Self { dtype, bits, axis, maps }
    }

    fn encoding(&self) -> Option<Encoding> {
        let bits = (self.bits == 4).then_some(4);
        Some(match self.axis {
            Some(axis) => Encoding::PerAxis { axis: axis as u32, maps: self.maps.clone(), bits },
            None => Encoding::PerTensor { map: *self.maps.first()?, bits },
        })
    }

    fn rounded(&self, array: &Array) -> Array {
        self.decode(array.ty(), &self.encode(array))
    }

    fn encode(&self, array: &Array) -> Vec<u8> {
        let width = self.dtype.bytes() as usize;
        let stored =
            array.scalars().enumerate().map(|(at, number)| match self.map(array.ty(), at) {
                Some(ScaleZero { scale, zero_point }) => {
                    let level =
                        (number.float() / f64::from(scale)).round() as i64 + i64::from(zero_point);
                    let lowest = if self.is_signed() { -1 << (self.bits - 1) } else { 0 };
                    level.clamp(lowest, lowest + (1 << self.bits) - 1)
                }
                None if self.dtype == DeviceType::F32 => (number.float() as f32).to_bits().into(),
                None => number.int(),
            });
        stored.flat_map(|int| int.to_le_bytes().into_iter().take(width)).collect()
    }

    fn decode(&self, ty: &TensorType, bytes: &[u8]) -> Array {
        let numbers = bytes.chunks(self.dtype.bytes() as usize).enumerate().map(|(at, bytes)| {
            let is_negative = self.is_signed() && bytes[bytes.len() - 1] >= 0x80;
            let sign = -i64::from(is_negative);
            let stored = bytes.iter().rev().fold(sign, |high, &byte| high << 8 | i64::from(byte));
            match self.map(ty, at) {
                Some(ScaleZero { scale, zero_point }) => {
                    Scalar::Float((stored - i64::from(zero_point)) as f64 * f64::from(scale))
                }
                None if self.dtype == DeviceType::F32 => {
                    Scalar::Float(f32::from_bits(stored as u32).into())
                }
                None => Scalar::Int(stored),
            }
        });
        Array::from_scalars(ty.clone(), numbers)
    }

    fn map(&self, ty: &TensorType, at: usize) -> Option<ScaleZero> {
        let channel =
            |axis: usize| at / ty.shape[axis + 1..].iter().product::<usize>() % ty.shape[axis];
        self.maps.get(self.axis.map_or(0, channel)).copied()
    }

    fn is_signed(&self) -> bool {
        use DeviceType::{I32, I64, SFixed8, SFixed16, SFixed32};
        matches!(self.dtype, I32 | I64 | SFixed8 | SFixed16 | SFixed32)
    }
}

/// The HTP splits a 16-bit weight into two signed bytes, which reach only 0x7f7f.
fn largest_signed(bits: u8) -> f64 {
    f64::from(((1 << (bits - 1)) - 1).min(0x7f7f))
}

fn params(sample: &Sample) -> Vec<Param> {
    let own = sample.op.params.iter().zip(sample.params.iter().cloned());
    let own = own.map(|(def, value)| (def.name, def.ty, value));
    let fixed = sample.op.fixed_params.iter().map(|&(name, ty, it)| (name, ty, Arg::Number(it)));
    let given = own.chain(fixed).filter(|(_, ty, _)| !ty.is_implied());
    given.map(|(name, ty, value)| param(name, ty, &value)).collect()
}

fn param(name: &str, ty: ParamType, value: &Arg) -> Param {
    let numbers = value.numbers();
    let ints = || numbers.iter().map(|number| number.int());
    let dims = match value {
        Arg::List(rows) if matches!(rows[0], Arg::List(_)) => {
            vec![rows.len() as u32, (numbers.len() / rows.len()) as u32]
        }
        _ => vec![numbers.len() as u32],
    };
    match ty {
        ParamType::Bool => Param::scalar(name, htp::Scalar::Bool(numbers[0].is_nonzero())),
        ParamType::U32 => Param::scalar(name, htp::Scalar::U32(numbers[0].int() as u32)),
        ParamType::I32 => Param::scalar(name, htp::Scalar::I32(numbers[0].int() as i32)),
        ParamType::U32List | ParamType::U32Table => {
            Param::u32s(name, &dims, &ints().map(|int| int as u32).collect_vec())
        }
        ParamType::I32List | ParamType::I32Table => {
            Param::i32s(name, &dims, &ints().map(|int| int as i32).collect_vec())
        }
        _ => Param::scalar(name, htp::Scalar::F32(numbers[0].float() as f32)),
    }
}
