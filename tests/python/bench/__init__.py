"""The benchmarks of `cargo xtask bench` that need PyTorch. docs/performance.md has their method."""
