//! The encodings of a model's activations, and its fitted weights, which can be saved, edited and loaded.

use std::collections::{BTreeMap, HashMap};

use qnnspec_graph::Tensor;
use qnnspec_graph::qnn::{Encoding, Port};
use qnnspec_graph::vocab::closest;
use serde::{Deserialize, Serialize};

use super::Plan;
use super::refined::Constants;
use crate::{Error, versioned};

/// Version 1 has no `constants`, and is still written where there are none.
const VERSION: u32 = 2;

/// What calibration finds. The encodings of other constants than it holds follow from their values.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Encodings {
    pub(super) version: u32,
    pub(super) tensors: Vec<Entry>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) constants: Option<Constants>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    pub name: String,
    bits: u8,
    scale: f32,
    zero_point: i32,
}

impl Entry {
    /// Refuses an encoding that no tensor of this width could have.
    pub fn encoding(&self, width: u8) -> Result<Encoding, Error> {
        let Self { name, bits, scale, zero_point } = self;
        let encoding = Encoding::unsigned(width, *scale, *zero_point);
        let codes = encoding.codes();
        Err(Error::Input(if *bits != width {
            format!("`{name}` has {bits} bits, and the precision gives it {width}")
        } else if !(scale.is_normal() && *scale > 0.0 && codes.contains(&(*zero_point).into())) {
            format!("`{name}` needs a finite scale above 0, and a zero point in {codes:?}")
        } else {
            return Ok(encoding);
        }))
    }
}

impl Encodings {
    /// One line for each tensor, in the order of the graph, and then one for the constants.
    pub fn to_json(&self) -> String {
        let lines: Vec<String> = self.tensors.iter().flat_map(serde_json::to_string).collect();
        let constants = self.constants.iter().flat_map(serde_json::to_string);
        let constants = String::from_iter(constants.map(|it| format!(",\n\"constants\": {it}")));
        format!(
            "{{\"version\": {}, \"tensors\": [\n  {}\n]{constants}}}\n",
            self.version,
            lines.join(",\n  ")
        )
    }

    pub(super) fn with_constants(self, constants: Constants) -> Self {
        Self { version: VERSION, constants: Some(constants), ..self }
    }

    pub fn from_json(text: &str) -> Result<Self, Error> {
        versioned::from_json(text, VERSION)
    }

    pub(super) fn from_tensors(plan: &Plan<'_>, encodings: &HashMap<Tensor, Encoding>) -> Self {
        let entries = plan.activations.iter().map(|(tensor, activation)| {
            let encoding = &encodings[tensor];
            Entry {
                name: activation.name.clone(),
                bits: encoding.bits,
                scale: encoding.step(),
                zero_point: encoding.zero_point,
            }
        });
        let plain = Self { version: 1, tensors: entries.collect(), constants: None };
        match plan.lowering.formats.block_size {
            None => plain,
            block_size => plain.with_constants(Constants { block_size, ..Constants::default() }),
        }
    }

    /// Refuses encodings that are not this plan's, or that no conversion could make legal.
    pub(super) fn for_tensors(&self, plan: &Plan<'_>) -> Result<HashMap<Tensor, Encoding>, Error> {
        const OTHER_MODEL: &str = "the encodings are of another model, precision or target";

        let mut open: BTreeMap<&str, (Tensor, u8)> = plan
            .activations
            .iter()
            .map(|(&tensor, own)| (own.name.as_str(), (tensor, own.bits)))
            .collect();
        let mut encodings = HashMap::new();
        for entry @ Entry { name, .. } in &self.tensors {
            let fail = |cause: String| Err(Error::Input(format!("`{name}` {cause}")));
            let Some((tensor, wanted)) = open.remove(name.as_str()) else {
                return fail(match closest(name, plan.activations.values().map(|own| &own.name)) {
                    Some(same) if same == name => "is listed twice".to_owned(),
                    Some(near) => {
                        format!("is not a quantized tensor, though `{near}` is: {OTHER_MODEL}?")
                    }
                    None => format!("is not a quantized tensor: {OTHER_MODEL}"),
                });
            };
            encodings.insert(tensor, entry.encoding(wanted)?);
        }
        if let Some(name) = open.keys().next() {
            return Err(Error::Input(format!("`{name}` has no encoding: {OTHER_MODEL}")));
        }
        for step in &plan.steps {
            for (port, tensor, _) in
                step.quantized().filter(|(port, ..)| matches!(port, Port::Output(_)))
            {
                if let Some(fixed) = step.fixed(port).filter(|fixed| *fixed != encodings[&tensor]) {
                    let (name, scale, zero_point) =
                        (&plan.activations[&tensor].name, fixed.step(), fixed.zero_point);
                    return Err(Error::Input(format!(
                        "the HTP fixes `{name}` at scale {scale} and zero point {zero_point}"
                    )));
                }
            }
        }
        Ok(encodings)
    }
}
