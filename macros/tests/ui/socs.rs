use qnnspec_macros::Socs;

#[derive(Socs)]
enum MissingFact {
    #[soc(soc_model = 1, fp16 = true)]
    A1,
}

#[derive(Socs)]
enum UnknownFact {
    #[soc(soc_model = 1, arch = "V73")]
    A1,
}

#[derive(Socs)]
enum RepeatedFact {
    #[soc(soc_model = 1, htp_arch = "V73", fp16 = true)]
    #[soc(fp16 = false)]
    A1,
}

#[derive(Socs)]
enum BadVersion {
    #[soc(soc_model = 1, htp_arch = "V73", fp16 = true, min_sdk = "latest")]
    A1,
}

#[derive(Socs)]
enum Fields {
    A1(u32),
}

fn main() {}
