//! Specs as people save them.

use qnnspec_vocab::Precision;

use crate::folder::{BASE, Folder, OP, SOC};

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let clean = Folder::new().generate();
    let ways: [fn(&str) -> String; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace('\n', "\r"),
        |text| format!("# “A comment”\n\n---\n{}\n...\n", text.replace(":\n", ":  # why\n\n")),
        |text| text.trim_end().to_owned(),
    ];
    for (at, save) in ways.iter().enumerate() {
        let saved = BASE.iter().fold(Folder::new(), |all, (path, text)| all.with(path, save(text)));
        assert!(saved.generate() == clean, "way {at}");
    }
}

#[test]
fn quotes_and_letter_case_change_nothing() {
    let soc = "'name': sm1\naliases:\n  - 'One'\nsoc_model: '1'\nhtp_arch: v79\nvtcm_mb: '8'\nfp16: True\nmin_sdk: \"2.40\"";
    let op =
        OP.replace("rank(self) == 0", "'rank(self) == 0'").replace("wrap_dim", ">\n      wrap_dim");
    let saved = Folder::new().with("socs/sm1.yaml", soc).with("ops/base/softmax.yaml", op);
    assert!(saved.generate() == Folder::new().generate());
}

#[test]
fn line_endings_do_not_move_a_mistake() {
    let broken = OP.replace("sizes[axis]", "size[axis]");
    let mistakes = |text: &str| Folder::new().with("ops/base/softmax.yaml", text).mistakes();
    assert!(mistakes(&broken).contains("softmax.yaml:11:12"));
    assert_eq!(mistakes(&format!("\u{feff}{}", broken.replace('\n', "\r\n"))), mistakes(&broken));
}

#[test]
fn a_version_is_not_a_decimal() {
    assert!(SOC.contains("min_sdk: 2.40\n"));
    let files = Folder::new().generate();
    assert!(files.get("generated/src/socs.rs").unwrap().contains(r#"min_sdk = "2.40""#));
    assert!(files.get("docs/socs.md").unwrap().contains("| 2.40 |"));

    let text = "products:\n  - { name: car, soc: sm1, sdk: 2.20, precision: W8A8 }";
    let folder = Folder::new().with("products.yaml", text);
    let product = qnnspec_codegen::load_products(&folder.spec("products.yaml")).unwrap().remove(0);
    assert_eq!(product.sdk.unwrap().to_string(), "2.20");
    assert_eq!(product.precision, Some(Precision::W8A8));
}
