"""Which public architectures does qnnspec accept whole? `cargo xtask bench census` runs it."""
