"""Records what PyTorch gives for the cases of specs. The crate around it runs it."""
