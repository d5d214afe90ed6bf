//! `cargo xtask regen`.

use anstream::{AutoStream, ColorChoice};
use anyhow::{Result, anyhow, ensure};
use qnnspec_codegen::Specs;

use crate::checkout::Checkout;
use crate::{No, console};

pub fn write(checkout: &Checkout, specs: &Specs) -> Result<()> {
    let cache = std::env::current_exe()?.with_file_name("regen-cache.json");
    for change in specs.generate_with_cache(&cache)?.write(&checkout.root)? {
        console::status("Regen", change);
    }
    Ok(())
}

pub fn check(checkout: &Checkout, specs: &Specs) -> Result<()> {
    let changes = specs.generate()?.compare(&checkout.root)?;
    changes.iter().for_each(|change| console::status("Differs", change));
    ensure!(changes.is_empty(), No("generated files are stale: run `cargo xtask regen`".into()));
    Ok(())
}

/// Prints the specs' mistakes, if they have any.
pub fn load(checkout: &Checkout) -> Result<Specs> {
    Specs::load(&checkout.path("specs")).map_err(|diagnostics| {
        let color = AutoStream::choice(&std::io::stderr()) != ColorChoice::Never;
        eprintln!("{}", diagnostics.render(color).trim_end());
        anyhow!("the specs have mistakes, so nothing was written")
    })
}
