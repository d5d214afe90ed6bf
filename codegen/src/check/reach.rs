//! Which of a list of ordered conditions can be the first that holds.

use itertools::iproduct;
use qnnspec_vocab::{HtpArch, Precision, SdkVersion, Target};

use crate::lang::syntax::Operator;
use crate::lang::tree::{Expr, Kind, Limit};

pub(super) enum Verdict {
    Never {
        hidden_by: Option<usize>,
    },
    Sometimes,
    /// It holds whenever the earlier ones do not.
    Always,
}

pub(super) struct Reach<'a> {
    conditions: &'a [Option<Expr>],
    next: usize,
    /// The targets on which the earlier conditions can all fail.
    open: Vec<Target>,
    closed_by: Option<usize>,
}

impl<'a> Reach<'a> {
    pub fn new(conditions: &'a [Option<Expr>], archs: &[HtpArch]) -> Self {
        let versions = sdk_steps(conditions.iter().flatten().flat_map(sdk_bounds));
        let archs = if archs.is_empty() { &[HtpArch(0)] } else { archs };
        let open = iproduct!(archs, versions, Precision::ALL)
            .map(|(&arch, sdk, &precision)| Target::new(arch, sdk, precision));
        Self { conditions, next: 0, open: open.collect(), closed_by: None }
    }

    pub fn next_rule(&mut self) -> Verdict {
        let (at, condition) = (self.next, self.conditions[self.next].as_ref());
        self.next += 1;
        if self.open.is_empty() {
            return Verdict::Never { hidden_by: self.closed_by };
        }
        let earlier = || {
            self.conditions[..at]
                .iter()
                .enumerate()
                .filter_map(|(at, earlier)| Some((at, earlier.as_ref()?)))
        };
        let truth = |target: &Target| {
            condition.map_or(Some(true), |condition| condition.truth_on(*target, ""))
        };
        if let Some(condition) = condition {
            if condition.descendants().any(|inner| inner.kind == Kind::Invalid) {
                return Verdict::Sometimes;
            }
            let own = condition.conjuncts();
            let hidden_by = earlier()
                .find(|(_, earlier)| earlier.conjuncts().iter().all(|term| own.contains(term)));
            if hidden_by.is_some() || self.open.iter().all(|target| truth(target) == Some(false)) {
                return Verdict::Never { hidden_by: hidden_by.map(|(at, _)| at) };
            }
        }
        let is_the_rest = condition.is_some_and(|own| {
            earlier().any(|(_, earlier)| negates(own, earlier) || negates(earlier, own))
        });
        self.open.retain(|target| !is_the_rest && truth(target) != Some(true));
        self.closed_by = Some(at);
        if self.open.is_empty() { Verdict::Always } else { Verdict::Sometimes }
    }
}

fn negates(negation: &Expr, condition: &Expr) -> bool {
    match (&negation.kind, &condition.kind) {
        (Kind::Unary(_, inner), _) => **inner == *condition,
        (Kind::Binary(Operator("!="), a, b), Kind::Binary(Operator("=="), c, d)) => {
            (a, b) == (c, d)
        }
        _ => false,
    }
}

/// The versions that an expression compares the SDK with.
pub(super) fn sdk_bounds(expr: &Expr) -> impl Iterator<Item = SdkVersion> {
    expr.descendants().filter_map(|inner| match inner.kind {
        Kind::TargetTest(_, Limit::Sdk(version)) => Some(version),
        _ => None,
    })
}

/// The first version of each stretch over which no comparison with `bounds` changes, ascending.
pub(super) fn sdk_steps(bounds: impl Iterator<Item = SdkVersion>) -> Vec<SdkVersion> {
    let mut steps: Vec<SdkVersion> = bounds.flat_map(|bound| [bound, bound.successor()]).collect();
    steps.push(SdkVersion::new([0, 0]));
    steps.sort();
    steps.dedup();
    steps
}
