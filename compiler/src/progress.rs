//! What the compiler reports of its work.

/// What a [`Compiler`](crate::Compiler) is about to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    Calibrating {
        done: usize,
        total: usize,
    },
    Equalizing,
    /// It rounds the weights of one layer after another.
    Fitting {
        done: usize,
        total: usize,
    },
    Compiling,
    Emulating {
        done: usize,
        total: usize,
    },
    /// It looks for the nodes that the vendor's library got wrong.
    Locating,
    Repairing {
        form: &'static str,
    },
    /// A search measures what each rounding does to the outputs.
    Probing {
        done: usize,
        total: usize,
    },
    Scoring {
        done: usize,
        total: usize,
    },
    Profiling,
    /// It compiles one equivalent form after another.
    Tuning {
        done: usize,
        total: usize,
    },
}
