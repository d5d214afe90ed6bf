//! The inputs and outputs of a compiled model, as an app binds them.

use qnnspec_graph::qnn::Encoding;
use qnnspec_graph::{Tensor, aten};
use serde::Serialize;

use crate::Program;

/// An input or an output. `None` is what a file does not say.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct End {
    pub name: Option<String>,
    pub dtype: Option<&'static str>,
    pub shape: Option<Vec<usize>>,
    /// If it holds codes, a real value is `(code - zero_point) * scale`.
    pub scale: Option<f32>,
    pub zero_point: Option<i32>,
}

impl Program {
    pub fn inputs(&self) -> Vec<End> {
        let ends = self.model().arguments().iter().zip(&self.graph.inputs);
        ends.map(|(&id, &tensor)| self.end(self.model()[id].name.clone(), id, tensor)).collect()
    }

    pub fn outputs(&self) -> Vec<End> {
        let ends = self.model().results().iter().zip(&self.graph.outputs).enumerate();
        ends.map(|(at, (&id, &tensor))| self.end(format!("output_{at}"), id, tensor)).collect()
    }

    /// What lasts from call to call, by its name in the model and as the file holds it.
    pub fn state(&self) -> Vec<End> {
        let end = |(id, at, _): (aten::ValueId, usize, _)| {
            let held = self.graph.inputs[at];
            let end = self.end(self.model()[id].stored_name().to_owned(), id, held);
            End {
                dtype: end.scale.and(end.dtype).or(Some(self.graph[held].ty.dtype.name())),
                ..end
            }
        };
        self.state_ends().map(end).collect()
    }

    fn end(&self, name: String, id: aten::ValueId, tensor: Tensor) -> End {
        let (ty, encoding) = (&self.model()[id].ty, self.graph[tensor].encoding.as_ref());
        let codes = encoding.map(|encoding| if encoding.bits > 8 { "u16" } else { "u8" });
        End {
            name: Some(name),
            dtype: codes.or(Some(ty.dtype.name())),
            shape: Some(ty.shape.clone()),
            scale: encoding.map(Encoding::step),
            zero_point: encoding.map(|encoding| encoding.zero_point),
        }
    }
}

impl End {
    /// That of its codes, if they are of a kind that activations have.
    pub(crate) fn encoding(&self) -> Option<Encoding> {
        let bits = [("u8", 8), ("u16", 16)].into_iter().find(|it| Some(it.0) == self.dtype)?.1;
        Some(Encoding::unsigned(bits, self.scale?, self.zero_point?))
    }
}
