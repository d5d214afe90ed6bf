fn main() {
    // `include_specs!` watches the files that it read. This notices new ones too.
    println!("cargo::rerun-if-changed=specs");
}
