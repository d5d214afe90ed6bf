use std::path::PathBuf;

use itertools::Itertools;
use qnnspec_compiler::{Compiler, Problem, Product};
use qnnspec_graph::Registry;
use serde_json::json;

use crate::failure::{Failure, Result, Status};
use crate::models::ShapeArgs;
use crate::quantization::MixedArgs;
use crate::target::{AppArgs, load_products};
use crate::{console, problem};

#[derive(clap::Args)]
pub struct Args {
    /// A file from torch.export.save; without one, only the target is checked
    #[arg(value_name = "MODEL.pt2", required_unless_present_any = ["soc", "products"])]
    model: Option<PathBuf>,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    target: AppArgs,
    /// Check each product of this YAML file
    #[arg(long, value_name = "FILE", conflicts_with = "target")]
    products: Option<PathBuf>,
    #[command(flatten)]
    mixed: MixedArgs,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, registry: &Registry) -> Result<Status> {
    let verdicts = check(args, registry);
    if args.json {
        let problems = verdicts.map_or_else(Failure::into_problems, |all| problems_of(&all));
        let status = problem::status(&problems);
        console::print_json(&json!({"ok": status == Status::Done, "problems": problems}))?;
        if status > Status::No {
            problem::note(&problems);
        }
        return Ok(status);
    }

    let verdicts = verdicts?;
    let problems = problems_of(&verdicts);
    let summary = console::table(verdicts.iter().map(|verdict| verdict.row(registry)));
    console::print([problem::render(&problems), summary].join("\n\n").trim_start())?;
    Ok(problem::status(&problems))
}

struct Verdict {
    product: Product,
    problems: Vec<Problem>,
}

fn check(args: &Args, registry: &Registry) -> Result<Vec<Verdict>> {
    let products = match &args.products {
        Some(path) => load_products(path, registry)?,
        None => vec![(args.target.product(registry)?, Vec::new())],
    };
    // A model that is sound but not static is one more problem of each product.
    let (shapes, refusal) =
        match args.model.as_deref().map(|it| args.shape.read_each(it)).transpose() {
            Ok(model) => (model, None),
            Err(error) if Status::from(error.kind) == Status::No => (None, Some(error)),
            Err(error) => return Err(error.into()),
        };

    let overrides =
        shapes.as_ref().map(|shapes| args.mixed.overrides(shapes)).transpose()?.unwrap_or_default();
    let judge = |(product, mut problems): (Product, Vec<Problem>)| {
        let compiler = Compiler::new(registry, product.clone()).with_overrides(overrides.clone());
        problems.extend(match &shapes {
            Some(shapes) => (shapes.iter().flat_map(|it| compiler.check(Some(it))))
                .unique_by(|it| (it.node.clone(), it.message.clone()))
                .collect(),
            None => compiler.check(None),
        });
        problems.extend(refusal.clone().map(Problem::from));
        Verdict { problems: problem::of_product(problems, product.name.as_deref()), product }
    };
    Ok(products.into_iter().map(judge).collect())
}

fn problems_of(verdicts: &[Verdict]) -> Vec<Problem> {
    verdicts.iter().flat_map(|verdict| &verdict.problems).cloned().collect()
}

impl Verdict {
    fn row(&self, registry: &Registry) -> [String; 2] {
        let answer = if problem::status(&self.problems) == Status::Done { "ok" } else { "refused" };
        let target = self.product.target(registry);
        let chip = match &self.product.soc {
            Some(soc) => format!("{} ({})", soc.name, target.arch),
            None => target.arch.to_string(),
        };
        let name = self.product.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        let app = self.product.executorch.map(|it| format!(", ExecuTorch {}", it.version));
        let (sdk, precision, app) = (target.sdk, target.precision, app.unwrap_or_default());
        [answer.to_owned(), format!("{name}{chip}, SDK {sdk}, {precision}{app}")]
    }
}
