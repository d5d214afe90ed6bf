//! Permuting and merging axes, of tensors and of the ops whose specs allow it.

use itertools::Itertools;
use qnnspec_generated::qnn;
use qnnspec_graph::qnn::{Entry, Graph, Layout, Node, ParamDef, ParamType, Role};
use qnnspec_graph::{Arg, Builder, Result, Tensor};

/// Axis `i` of the result is axis `self.0[i]` of the input.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Perm(pub Vec<usize>);

impl Perm {
    pub fn identity(rank: usize) -> Self {
        Self((0..rank).collect())
    }

    pub fn from_param(perm: &[i64]) -> Self {
        Self(perm.iter().map(|&axis| axis as usize).collect())
    }

    /// The permutation that sorts `keys`.
    pub fn sorting<K: Ord>(keys: &[K]) -> Self {
        Self((0..keys.len()).sorted_by_key(|&at| &keys[at]).collect())
    }

    pub fn is_identity(&self) -> bool {
        self.0.is_sorted()
    }

    pub fn inverse(&self) -> Self {
        Self::sorting(&self.0)
    }

    /// This one, and then `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self(next.apply(&self.0))
    }

    pub fn apply<T: Clone>(&self, items: &[T]) -> Vec<T> {
        self.0.iter().map(|&axis| items[axis].clone()).collect()
    }

    /// Whether it changes the order of the elements of a tensor of this shape.
    pub fn moves_data(&self, shape: &[usize]) -> bool {
        !self.0.iter().filter(|&&axis| shape[axis] != 1).is_sorted()
    }

    /// The same move on the fewest axes: their sizes, and their permutation.
    pub fn coalesced(&self, shape: &[usize]) -> (Vec<usize>, Self) {
        let real = self.0.iter().filter(|&&axis| shape[axis] != 1);
        let runs = real.map(|&axis| (axis, axis, shape[axis])).coalesce(|run, next| {
            let ((first, last, size), (axis, _, next_size)) = (run, next);
            let adjoins = last < axis && shape[last + 1..axis].iter().all(|&size| size == 1);
            if adjoins { Ok((first, axis, size * next_size)) } else { Err((run, next)) }
        });
        let (starts, sizes): (Vec<_>, Vec<_>) = runs.map(|(first, _, size)| (first, size)).unzip();
        let source_order = Self::sorting(&starts);
        (source_order.apply(&sizes), source_order.inverse())
    }
}

/// A `Reshape`, which replaces any that `tensor` came from.
pub(crate) fn reshape(b: &Builder, tensor: Tensor, shape: &[usize]) -> Result<Tensor> {
    let input = b.producer(tensor).map_or(tensor, |qnn::Reshape { input, .. }| input);
    b.add(qnn::Reshape { input, shape: &signed(shape) })
}

/// A `Transpose`, which takes in any that `tensor` came from.
pub(crate) fn transpose(b: &Builder, tensor: Tensor, perm: &Perm) -> Result<Tensor> {
    let (input, perm) = match b.producer(tensor) {
        Some(qnn::Transpose { input, perm: first }) => (input, Perm::from_param(first).then(perm)),
        None => (tensor, perm.clone()),
    };
    b.add(qnn::Transpose { input, perm: &signed(&perm.0) })
}

fn signed(numbers: &[usize]) -> Vec<i64> {
    numbers.iter().map(|&number| number as i64).collect()
}

/// `shape` with leading axes of size 1, as broadcasting adds them.
pub(crate) fn padded(shape: &[usize], rank: usize) -> Vec<usize> {
    [&vec![1; rank.saturating_sub(shape.len())], shape].concat()
}

/// The inputs that follow the op's layout.
pub(crate) fn laid_out(node: &Node) -> impl Iterator<Item = Tensor> {
    let inputs = node.op.inputs.iter().zip(&node.inputs);
    inputs.filter(|(def, _)| !def.own_layout).flat_map(|(_, input)| input.tensors())
}

/// The rank that a node works in, if its axes can be permuted and merged.
pub(crate) fn free_rank(graph: &Graph, node: &Node) -> Option<usize> {
    let rank = graph[node.outputs[0]].ty.rank();
    let mut tensors = laid_out(node).chain(node.outputs.iter().copied());
    let is_free = match node.op.layout {
        Layout::Fixed => false,
        Layout::Elementwise => true,
        Layout::Axiswise => tensors.all(|tensor| graph[tensor].ty.rank() == rank),
    };
    (is_free && node.op.params.iter().all(|def| def.ty != ParamType::Shape)).then_some(rank)
}

/// The params of `node` on new axes, each of which is a group of old ones. An empty group is a new
/// axis of size 1. `shape` is that of the first input, on the new axes.
pub(crate) fn regrouped_params(node: &Node, groups: &[Vec<usize>], shape: &[usize]) -> Vec<Arg> {
    // A tensor of rank 0 is said to have an axis 0, which no group holds.
    let moved = |axis: i64| {
        let group = groups.iter().position(|group| group.contains(&(axis as usize)));
        group.unwrap_or(groups.len() - 1) as i64
    };
    let param = |(def, value): (&ParamDef, &Arg)| match (def.role, value) {
        (Some(Role::Axis), Arg::Number(axis)) => Arg::int(moved(axis.int())),
        (Some(Role::Axes), Arg::List(_)) => {
            let axes = value.numbers().into_iter().map(|axis| moved(axis.int()));
            Arg::List(axes.sorted().dedup().map(Arg::int).collect())
        }
        (Some(Role::PerAxis { untouched }), Arg::List(items)) => {
            let item = |(group, &size): (&Vec<usize>, _)| match group[..] {
                [axis] => items[axis].clone(),
                _ => untouched_item(def, untouched, size),
            };
            Arg::List(groups.iter().zip(shape).map(item).collect())
        }
        _ => value.clone(),
    };
    node.op.params.iter().zip(&node.params).map(param).collect()
}

/// What an op does along one of its axes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Treatment {
    Untouched,
    /// It is one of several that the op treats as a whole, as a reduction does.
    Joint,
    Single,
}

/// `size` is that of the first input along `axis`.
pub(crate) fn treatment(node: &Node, axis: usize, size: usize) -> Treatment {
    let names_it = |value: &Arg| value.numbers().iter().any(|own| own.int() == axis as i64);
    let by_param = |(def, value): (&ParamDef, &Arg)| match (def.role, value) {
        (Some(Role::Axis), _) if names_it(value) => Treatment::Single,
        (Some(Role::Axes), _) if names_it(value) => Treatment::Joint,
        (Some(Role::PerAxis { untouched }), Arg::List(items))
            if items[axis] != untouched_item(def, untouched, size) =>
        {
            Treatment::Single
        }
        _ => Treatment::Untouched,
    };
    node.op.params.iter().zip(&node.params).map(by_param).max().unwrap_or(Treatment::Untouched)
}

fn untouched_item(def: &ParamDef, entries: &[Entry], size: usize) -> Arg {
    let number = |entry: &Entry| match *entry {
        Entry::Number(number) => Arg::int(number),
        Entry::Size => Arg::int(size as i64),
    };
    match def.ty {
        ParamType::U32Table | ParamType::I32Table => {
            Arg::List(entries.iter().map(number).collect())
        }
        _ => number(&entries[0]),
    }
}
