//! What `#[derive(Socs)]` gives the enum of SoCs.

use qnnspec::Chipset;
use qnnspec_graph::vocab::HtpArch;

#[test]
fn a_soc_has_the_facts_of_its_spec() {
    let soc = Chipset::SAR2230P;
    assert_eq!((soc.soc_model(), soc.htp_arch()), (95, HtpArch(81)));
    assert_eq!((soc.soc().fp16, soc.soc().vtcm_mb), (false, Some(4)));
    assert_eq!(soc.min_sdk().unwrap().to_string(), "2.39");
    assert_eq!(Chipset::SA8295.min_sdk().unwrap().to_string(), "2.20");
    assert_eq!(format!("{soc:>9}"), " SAR2230P");
}

#[test]
fn every_name_and_alias_parses_in_any_case() {
    assert!(Chipset::all().any(|chipset| !chipset.soc().aliases.is_empty()));
    for chipset in Chipset::all() {
        assert_eq!(chipset.to_string(), format!("{chipset:?}"));
        for name in chipset.soc().names() {
            assert_eq!((name.parse(), name.to_lowercase().parse()), (Ok(chipset), Ok(chipset)));
        }
    }
    assert_eq!("SM0000".parse::<Chipset>().unwrap_err().to_string(), "`SM0000` is not a known SoC");
}
