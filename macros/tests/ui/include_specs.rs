use qnnspec_macros::include_specs;

fn main() {
    include_specs!("specs");
    include_specs!(specs);
}
