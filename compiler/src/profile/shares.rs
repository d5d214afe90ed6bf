//! Splits a total of cycles among kernels that overlap.

use itertools::Itertools;
use qnnspec_htp::Kernel;

/// For each of the `kernels`, which are in the order of their starts, a share of `total`.
///
/// A cycle is split evenly among the units that are busy in it, and a unit's part among its kernels.
/// A cycle in which nothing runs goes to the kernel that ends the wait.
pub(super) fn of(kernels: &[Kernel], total: u64) -> Vec<u64> {
    let edges = kernels.iter().flat_map(|it| [it.start, it.end()]).chain([0]).sorted().dedup();
    let (mut shares, mut running, mut next) = (vec![0.0; kernels.len()], Vec::new(), 0);
    for (from, to) in edges.tuple_windows() {
        let starting = kernels[next..].iter().take_while(|it| it.start <= from).count();
        running.extend(next..next + starting);
        running.retain(|&at| kernels[at].end() > from);
        next += starting;
        let (cycles, units) =
            ((to - from) as f64, running.iter().counts_by(|&at| kernels[at].unit));
        for &at in &running {
            shares[at] += cycles / (units.len() * units[&kernels[at].unit]) as f64;
        }
        if running.is_empty() {
            shares[next] += cycles;
        }
    }
    // Rounding the running sum, and not each share, keeps the total exact.
    let sums = shares.iter().scan(0.0, |sum, share| {
        *sum += share;
        Some(*sum)
    });
    let sums = sums.collect_vec();
    let whole = sums.last().copied().unwrap_or(1.0);
    let marks = sums.iter().map(|sum| (sum / whole * total as f64).round() as u64);
    [0].into_iter().chain(marks).tuple_windows().map(|(before, after)| after - before).collect()
}

#[cfg(test)]
mod tests {
    use qnnspec_htp::{Owner, Unit};

    use super::*;

    fn kernel(unit: Unit, start: u64, cycles: u64) -> Kernel {
        let (name, owner) = (String::new(), Owner::Edge);
        let (lane, read_bytes, written_bytes, is_spill) = (0, 0, 0, false);
        Kernel { name, owner, unit, lane, start, cycles, read_bytes, written_bytes, is_spill }
    }

    #[test]
    fn units_share_a_cycle_and_a_wait_goes_to_what_ends_it() {
        let kernels = [
            kernel(Unit::Matrix, 0, 100),
            kernel(Unit::Vector, 60, 40),
            kernel(Unit::Vector, 60, 40),
            kernel(Unit::Dma, 130, 20),
        ];
        assert_eq!(of(&kernels, 150), [80, 10, 10, 50]);
        assert_eq!(of(&kernels, 157).iter().sum::<u64>(), 157);
        assert!(of(&[], 0).is_empty());
    }
}
