//! A team's own binary, with specs whose names are also those of built-in ones.

fn main() -> std::process::ExitCode {
    qnnspec::run(qnnspec::include_specs!("b37b203/private"))
}
