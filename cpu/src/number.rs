//! The two types that kernels compute in.

use std::num::Wrapping;
use std::ops::{Add, Mul};

use qnnspec_graph::{Array, Elements};

use crate::gemm::{self, Matrix};

/// `f32`, or `i64` with arithmetic that wraps.
pub trait Number: Copy + PartialOrd + Default + Send + Sync {
    /// What long sums and products are kept in.
    type Wide: Copy + Default + Add<Output = Self::Wide> + Mul<Output = Self::Wide>;

    const ONE: Self;
    const LOWEST: Self;
    const HIGHEST: Self;

    /// # Panics
    /// If the array holds the other type.
    fn of(array: &Array) -> &[Self];
    fn store(numbers: Vec<Self>) -> Elements;
    fn widen(self) -> Self::Wide;
    fn narrow(wide: Self::Wide) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;

    /// Adds `lhs × rhs` to a matrix whose rows lie `row_step` apart.
    fn add_product(lhs: Matrix<Self>, rhs: Matrix<Self>, sums: &mut [Self], row_step: usize);

    fn is_nan(self) -> bool {
        self.partial_cmp(&self).is_none()
    }

    /// A NaN wins, as in PyTorch.
    fn larger(self, other: Self) -> Self {
        if other > self || other.is_nan() { other } else { self }
    }

    /// A NaN wins, as in PyTorch.
    fn smaller(self, other: Self) -> Self {
        if other < self || other.is_nan() { other } else { self }
    }
}

impl Number for f32 {
    type Wide = f64;

    const ONE: Self = 1.0;
    const LOWEST: Self = Self::NEG_INFINITY;
    const HIGHEST: Self = Self::INFINITY;

    fn of(array: &Array) -> &[Self] {
        let Elements::Floats(floats) = array.elements() else {
            panic!("a spec let {} reach a kernel for floats", array.ty())
        };
        floats
    }

    fn store(numbers: Vec<Self>) -> Elements {
        numbers.into()
    }

    fn widen(self) -> f64 {
        self.into()
    }

    fn narrow(wide: f64) -> Self {
        wide as f32
    }

    fn plus(self, other: Self) -> Self {
        self + other
    }

    fn minus(self, other: Self) -> Self {
        self - other
    }

    fn times(self, other: Self) -> Self {
        self * other
    }

    fn add_product(lhs: Matrix<Self>, rhs: Matrix<Self>, sums: &mut [Self], row_step: usize) {
        gemm::floats(lhs, rhs, sums, row_step);
    }
}

impl Number for i64 {
    type Wide = Wrapping<i64>;

    const ONE: Self = 1;
    const LOWEST: Self = Self::MIN;
    const HIGHEST: Self = Self::MAX;

    fn of(array: &Array) -> &[Self] {
        let Elements::Ints(ints) = array.elements() else {
            panic!("a spec let {} reach a kernel for integers", array.ty())
        };
        ints
    }

    fn store(numbers: Vec<Self>) -> Elements {
        numbers.into()
    }

    fn widen(self) -> Self::Wide {
        Wrapping(self)
    }

    fn narrow(wide: Self::Wide) -> Self {
        wide.0
    }

    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    fn times(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }

    fn add_product(lhs: Matrix<Self>, rhs: Matrix<Self>, sums: &mut [Self], row_step: usize) {
        gemm::ints(lhs, rhs, sums, row_step);
    }
}
