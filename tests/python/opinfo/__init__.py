"""Records the ATen calls of PyTorch's OpInfo samples, for `cargo xtask opinfo`."""
