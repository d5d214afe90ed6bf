//! The kernels, by the name of their QNN op.
//!
//! A kernel is for a primitive, or for speed: any other op gives its `meaning` in its spec.
//! To add one, name it in its family's `find`. It reads inputs and params by their names in the
//! spec, and may rely on the spec's `requires`.

/// A kernel that is generic over [`Number`], chosen by the dtype of the named input.
macro_rules! by_dtype {
    ($input:literal, $kernel:ident $(, $argument:expr)*) => {
        |op| {
            if op.input($input).dtype().is_float() {
                $kernel::<f32>(op $(, $argument)*)
            } else {
                $kernel::<i64>(op $(, $argument)*)
            }
        }
    };
}

mod binary;
mod convolution;
mod index;
mod matmul;
mod movement;
mod norm;
mod pool;
mod reduce;
mod sample;
mod unary;

use qnnspec_graph::{Elements, Result};

pub use self::movement::permuted;
use crate::number::Number;
use crate::op::Op;

/// The fewest elements that are worth a thread of their own.
const GRAIN: usize = 1 << 15;

/// The elements of each output.
type Outputs = Result<Vec<Elements>>;

type Kernel = fn(&Op) -> Outputs;

pub fn find(name: &str) -> Option<Kernel> {
    let families = [
        binary::find,
        convolution::find,
        index::find,
        matmul::find,
        movement::find,
        norm::find,
        pool::find,
        reduce::find,
        sample::find,
        unary::find,
    ];
    families.iter().find_map(|find| find(name))
}

fn single<T: Number>(numbers: Vec<T>) -> Outputs {
    Ok(vec![T::store(numbers)])
}

/// The output before any product is added to it: `bias` in each row, or zeros.
fn biased<T: Number>(op: &Op) -> Vec<T> {
    let count = op.output().numel();
    match op.optional::<T>("bias") {
        Some(bias) => bias.repeat(count / bias.len()),
        None => vec![T::default(); count],
    }
}
