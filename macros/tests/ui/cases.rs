use qnnspec_macros::cases;

cases! {
    mod relu = "aten.relu.default" { "randn(3)" }
}

cases! {
    family = "activation";
    mod relu = "aten.relu.default" {}
}

cases! {
    family = "activation";
    mod relu = "aten.relu.default" { "randn(3)" rejects }
}

fn main() {}
