//! The flags, and the products file, that say what a model is built for.

use std::path::Path;

use qnnspec_compiler::Product;
use qnnspec_graph::Registry;
use qnnspec_graph::vocab::{Precision, SdkVersion, Soc, closest};

use crate::failure::{Failure, Result};
use crate::problem;

#[derive(clap::Args)]
#[group(id = "target", multiple = true)]
pub struct TargetArgs {
    /// A SoC's name or alias, or the path of a SoC spec
    #[arg(long)]
    pub soc: Option<String>,
    /// The QNN SDK's version, such as 2.37 or 2.37.0.250724 [default: the newest]
    #[arg(long, value_name = "VERSION")]
    pub sdk: Option<SdkVersion>,
    /// fp16, w8a8, w8a16, w16a16 or w4a16
    #[arg(long)]
    pub precision: Option<Precision>,
}

impl TargetArgs {
    pub fn product(&self, registry: &Registry) -> Result<Product> {
        let soc = self.soc.as_ref().map(|soc| find_soc(soc, Path::new(""), registry));
        Ok(Product::new(soc.transpose()?, self.sdk, self.precision))
    }
}

pub fn load_products(path: &Path, registry: &Registry) -> Result<Vec<Product>> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let (mut products, mut problems) = (Vec::new(), Vec::new());
    for entry in qnnspec_codegen::load_products(path)? {
        match find_soc(&entry.soc, folder, registry) {
            Ok(soc) => {
                let mut product = Product::new(Some(soc), entry.sdk, entry.precision);
                (product.name, product.hexagon_sdk) = (Some(entry.name), entry.hexagon_sdk);
                products.push(product);
            }
            Err(failure) => {
                let mut own = problem::of_product(failure.into_problems(), Some(&entry.name));
                own.iter_mut()
                    .for_each(|it| it.message = format!("{}: {}", entry.soc_place, it.message));
                problems.append(&mut own);
            }
        }
    }
    if problems.is_empty() { Ok(products) } else { Err(Failure::Problems(problems)) }
}

/// `text` is a name, or a path relative to `folder`. No name has a dot or a slash in it.
pub fn find_soc(text: &str, folder: &Path, registry: &Registry) -> Result<Soc> {
    if text.contains(['.', '/', '\\']) {
        return Ok(qnnspec_codegen::load_soc(&folder.join(text), registry.archs())?);
    }
    registry.soc(text).cloned().ok_or_else(|| {
        let fix = match closest(text, registry.socs().iter().flat_map(Soc::names)) {
            Some(name) => format!("did you mean `{name}`?"),
            None => "`qnnspec socs` lists them; for another chip, give its spec's path".to_owned(),
        };
        Failure::with_fix(format!("there is no SoC `{text}`"), Some(fix))
    })
}
