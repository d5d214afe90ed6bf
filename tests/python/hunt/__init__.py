"""`cargo xtask hunt`: random networks on the emulator, against PyTorch."""
