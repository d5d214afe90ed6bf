use insta::assert_snapshot;

use super::check;
use crate::folder::{ARCHS, Folder};

#[test]
fn socs() {
    assert_snapshot!(check(
        "socs/sm2.yaml",
        &[
            "name: one\naliases: [Sm1]\nsoc_model: 01\nhtp_arch: V73\nfp16: true",
            "name: SM-2\nsoc_model: 0\nhtp_arch: V74\nvtcm_mb: 0\nfp16: true",
            "name: SM2\nsoc_model: 2\nhtp_arch: V79\nfp16: true\nmin_sdk: 2.4",
            "name: SM2\nsoc_model: 2\nhtp_arch: new\nfp16: true\nmin_sdk: { version: 2.x, basis: guess }",
            "name: SM2\nsoc_model: 2\nvtcm_mb: 8 MB\nfp16: yes",
        ]
    ));
}

#[test]
fn archs() {
    let broken = format!("{ARCHS}- name: v73\n- {{ name: V81, hexagon_sdk: six }}");
    assert_snapshot!(check("archs.yaml", &[broken]));
}

#[test]
fn products() {
    let check = |text: &str| {
        let folder = Folder::new().with("products.yaml", text);
        folder.show(&qnnspec_codegen::load_products(&folder.spec("products.yaml")).unwrap_err())
    };
    let broken = "products:
  - { name: ../glasses, soc: SM1, sdk: '2,37' }
  - { name: car, soc: SM1, precision: int8 }
  - { name: CAR, soc: SM1, skd: 2.20 }
  - { name: watch }";
    assert_snapshot!([broken, "products: []", ""].map(check).join("\n\n"));
}
