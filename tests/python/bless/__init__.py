"""Records what PyTorch gives for the specs' cases. `cargo xtask bless` runs it."""
