//! Files and command lines.

use std::fs::{self, File};
use std::path::Path;

use qnnspec_codegen::Specs;
use qnnspec_compiler::inspect::{Pair, UNLIMITED};
use qnnspec_compiler::tensors;
use serde_json::Value;

use crate::{run, stored};

/// Of the worst output of one tensor file, against those of another.
fn sqnr_db(actual: &Path, expected: &Path) -> f64 {
    let [actual, expected] =
        [actual, expected].map(|it| tensors::from_safetensors(&fs::read(it).unwrap()).unwrap());
    let each = expected
        .iter()
        .map(|(name, it)| Pair::new(&actual[name], it, it, UNLIMITED).sums().sqnr_db());
    each.reduce(f64::min).unwrap()
}

#[test]
fn its_whole_folder_of_specs_is_read_and_generated() {
    let folder = tempfile::tempdir().unwrap();
    zip::ZipArchive::new(File::open(stored("specs.zip")).unwrap())
        .unwrap()
        .extract(&folder)
        .unwrap();
    let old = Specs::load(folder.path()).unwrap_or_else(|mistakes| panic!("{mistakes}"));
    assert!(
        old.generate()
            .unwrap()
            .get("generated/src/aten/reduce.rs")
            .unwrap()
            .contains("fn var_dim(")
    );

    // A team's specs may call any op or helper that the release had.
    let functions = old.generate().unwrap().get("docs/functions.md").unwrap().to_owned();
    let helpers = functions.split_once("## specs/").unwrap().1.lines();
    let signatures = helpers.filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let caller = |signature: &str| {
        let (name, params) = signature.split_once('(').unwrap();
        let typed = params.split([' ', ',']).filter_map(|word| word.strip_suffix(':'));
        format!(
            "- {{ fn: 'my_{signature}', body: '{name}({})' }}\n",
            Vec::from_iter(typed).join(", ")
        )
    };
    let callers = Vec::from_iter(signatures.map(caller));
    assert_eq!(callers.len(), 208);
    let own = tempfile::tempdir().unwrap();
    fs::write(own.path().join("helpers.yaml"), callers.concat()).unwrap();
    qnnspec::with_extra_specs(qnnspec::registry(), own.path()).unwrap_or_else(|it| panic!("{it}"));

    let registry = qnnspec::registry();
    for suite in old.suites().iter().filter(|suite| suite.schema.is_some()) {
        assert_eq!(registry.op(&suite.name).map(|(op, _)| op.schema), suite.schema.as_deref());
    }
    for file in fs::read_dir(folder.path().join("qnn")).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let name = text.lines().find_map(|line| line.strip_prefix("op: "));
        assert!(name.is_none_or(|name| registry.qnn_op(name).is_some()), "{name:?}");
    }
}

#[test]
fn a_teams_own_spec_wins_over_a_built_in_one_with_a_warning() {
    let out = Path::new("");
    let [explained, _] = run(0, "explain hardshrink", out);
    assert!(explained.contains("specs/ops/mine/mine.yaml"), "{explained}");
    let [socs, _] = run(0, "socs --json", out);
    let socs: Vec<Value> = serde_json::from_str(&socs).unwrap();
    let own = Vec::from_iter(socs.iter().filter(|soc| soc["name"] == "SM8850"));
    assert!(matches!(own[..], [only] if only["vtcm_mb"] == 4), "{own:?}");

    let [checked, _] = run(0, "check models/decoder/model.pt2 --soc ours", out);
    for name in [
        "op `aten.hardshrink.default`",
        "function `scaled`",
        "function `sqrt`",
        "SoC `SM8850`",
        "QNN op `Barrier`",
        "rewrite `layer_norm`",
        "arch `V85`",
    ] {
        assert!(
            checked.lines().any(|line| line.starts_with("warning") && line.contains(name)),
            "{name}: {checked}"
        );
    }
}

#[test]
fn a_products_file_names_the_same_targets() {
    let [checked, _] =
        run(0, "check models/decoder/model.pt2 --products products.yaml", Path::new(""));
    for row in [
        "glasses: SAR2230P (V81), SDK 2.40, w8a8",
        "cockpit: SA8295 (V68), SDK 2.47, fp16",
        "phone: SM8735 (V73)",
    ] {
        assert!(checked.contains(row), "{checked}");
    }
}

#[test]
fn encodings_give_the_model_that_they_gave() {
    let out = tempfile::tempdir().unwrap();
    let [actual, exact] = ["y", "exact"].map(|name| out.path().join(format!("{name}.safetensors")));
    for model in fs::read_dir(stored("models")).unwrap().map(|entry| entry.unwrap().file_name()) {
        let folder = format!("models/{}", model.display());
        let command =
            format!("run {folder}/model.pt2 --backend cpu --input {folder}/input.safetensors");
        run(0, &format!("{command} -o OUT/exact.safetensors"), out.path());
        for [soc, sdk, precision] in
            [["SAR2230P", "2.51", "w8a8"], ["SM8750", "2.51", "w8a16"], ["SM8750", "2.47", "w8a16"]]
        {
            let stem = format!("{folder}/{soc}-{sdk}-{precision}");
            let target = format!("--soc {soc} --sdk {sdk} --precision {precision}");
            run(
                0,
                &format!("{command} {target} --encodings {stem}.json -o OUT/y.safetensors"),
                out.path(),
            );
            let then = stored(&format!("{stem}.safetensors"));
            let (same, now, before) =
                (sqnr_db(&actual, &then), sqnr_db(&actual, &exact), sqnr_db(&then, &exact));
            assert!(
                now > before - 0.5 && same > before + 6.0,
                "{stem}: {now} dB for {before}, and {same} between them"
            );
        }
    }
}

#[test]
fn a_mixed_precision_file_goes_with_its_encodings() {
    let out = tempfile::tempdir().unwrap();
    let command = "run models/decoder/model.pt2 --backend cpu --soc SM8750 --sdk 2.51 --precision w8a8 \
        --mixed-precision mixed-precision.yaml --encodings mixed-encodings.json \
        --input models/decoder/input.safetensors -o OUT/y.safetensors";
    run(0, command, out.path());
    assert!(sqnr_db(&out.path().join("y.safetensors"), &stored("mixed-output.safetensors")) > 80.0);
}

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn commands_keep_their_status_and_their_json_keys() {
    let out = tempfile::tempdir().unwrap();
    let documents: Vec<Value> =
        serde_json::from_slice(&fs::read(stored("documents.json")).unwrap()).unwrap();
    for then in documents {
        let [command, keys] = ["command", "keys"].map(|key| then[key].as_str().unwrap());
        let [printed, _] = run(then["status"].as_i64().unwrap() as i32, command, out.path());
        let now: Value = serde_json::from_str(&printed).unwrap();
        let lost = Vec::from_iter(keys.split(' ').filter(|key| now.pointer(key).is_none()));
        assert!(lost.is_empty(), "{command}: {lost:?}");
    }
}
