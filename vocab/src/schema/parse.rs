use std::ops::Range;
use std::str::FromStr;

use super::{Argument, Base, DefaultValue, Literal, Return, Schema, Type, Wrapper};
use crate::{DType, closest};

/// `Tensor?[]?` is as deep as PyTorch goes.
const MAX_WRAPPERS: usize = 3;
const MAX_FIXED_LENGTH: usize = 64;

/// Where and why a schema does not parse.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct SchemaError {
    pub message: String,
    /// Bytes of the schema's text.
    pub at: Range<usize>,
    pub suggestion: Option<String>,
}

type Result<T> = std::result::Result<T, SchemaError>;

impl FromStr for Schema {
    type Err = SchemaError;

    fn from_str(text: &str) -> Result<Self> {
        Parser { text, at: 0 }.schema()
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn schema(&mut self) -> Result<Schema> {
        let namespace = self.identifier("a namespace, such as `aten`")?.to_owned();
        self.expect("::")?;
        let name = self.identifier("the op's name")?.to_owned();
        let overload = if self.eat(".") { Some(self.identifier("an overload")?) } else { None };
        let arguments = self.arguments()?;
        self.expect("->")?;
        let returns =
            if self.eat("(") { self.until(")", Self::result)? } else { vec![self.result()?] };
        if !self.rest().is_empty() {
            return Err(self.expected("the end of the schema"));
        }
        let overload = overload.filter(|name| *name != "default").map(str::to_owned);
        Ok(Schema { namespace, name, overload, arguments, returns })
    }

    fn arguments(&mut self) -> Result<Vec<Argument>> {
        let mut arguments: Vec<Argument> = Vec::new();
        let mut keyword_only = false;
        self.expect("(")?;
        self.until(")", |parser| {
            if parser.eat("*") {
                keyword_only = true;
                return Ok(());
            }
            let ty = parser.ty()?;
            let name = parser.identifier("the argument's name")?;
            if arguments.iter().any(|earlier| earlier.name == name) {
                return Err(parser.behind(name, format!("two arguments are named `{name}`")));
            }
            let default = if parser.eat("=") { Some(parser.default(&ty)?) } else { None };
            arguments.push(Argument { name: name.to_owned(), ty, default, keyword_only });
            Ok(())
        })?;
        Ok(arguments)
    }

    fn result(&mut self) -> Result<Return> {
        let ty = self.ty()?;
        Ok(Return { ty, name: self.identifier("a name").ok().map(str::to_owned) })
    }

    fn ty(&mut self) -> Result<Type> {
        let word = self.identifier("a type")?;
        let base = Base::ALL.iter().copied().find(|base| base.spelling() == word);
        let base = base.ok_or_else(|| SchemaError {
            suggestion: closest(word, Base::ALL.iter().map(|base| base.spelling())),
            ..self.behind(word, format!("unknown type `{word}`"))
        })?;
        let mut alias = None;
        if self.eat("(") {
            alias = Some(self.take_while(|c| c.is_ascii_alphanumeric() || " !->*|".contains(c)));
            self.expect(")")?;
        }
        let mut wrappers = Vec::new();
        while wrappers.len() < MAX_WRAPPERS {
            if wrappers.last() != Some(&Wrapper::Optional) && self.eat("?") {
                wrappers.push(Wrapper::Optional);
            } else if self.eat("[") {
                wrappers.push(Wrapper::List(self.list_length()?));
            } else {
                break;
            }
        }
        Ok(Type { base, alias: alias.map(str::to_owned), wrappers })
    }

    fn list_length(&mut self) -> Result<Option<usize>> {
        let digits = self.take_while(|c| c.is_ascii_digit());
        let length = digits.parse().ok().filter(|length| *length <= MAX_FIXED_LENGTH);
        if length.is_none() && !digits.is_empty() {
            return Err(
                self.behind(digits, format!("a fixed length is at most {MAX_FIXED_LENGTH}"))
            );
        }
        self.expect("]")?;
        Ok(length)
    }

    fn default(&mut self, ty: &Type) -> Result<DefaultValue> {
        let rest = self.rest();
        let closed_by = |close: char| rest[1..].find(close).map(|at| at + 2);
        let length = match rest.chars().next() {
            Some('[') => closed_by(']'),
            Some(quote @ ('"' | '\'')) => closed_by(quote),
            _ => rest.find([',', ')']),
        };
        let text = rest[..length.ok_or_else(|| self.expected("a default value"))?].trim_end();
        self.at += text.len();
        let value = literal(text, ty)
            .ok_or_else(|| self.behind(text, format!("`{text}` is not a value of type `{ty}`")))?;
        Ok(DefaultValue { value, text: text.to_owned() })
    }

    /// Items separated by commas, and then `close`.
    fn until<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn identifier(&mut self, what: &str) -> Result<&'a str> {
        if !self.rest().starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return Err(self.expected(what));
        }
        let word = self.take_while(|c| c.is_alphanumeric() || c == '_');
        if !word.is_ascii() || word.bytes().all(|byte| byte == b'_') {
            return Err(self.behind(word, format!("`{word}` is not an identifier")));
        }
        Ok(word)
    }

    /// Skips white space.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        if found {
            self.at += token.len();
        }
        found
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn expected(&mut self, what: &str) -> SchemaError {
        let width = self.rest().chars().next().map_or(0, char::len_utf8);
        let message = format!("expected {what}");
        SchemaError { message, at: self.at..self.at + width, suggestion: None }
    }

    /// An error about `token`, which was just read.
    fn behind(&self, token: &str, message: String) -> SchemaError {
        SchemaError { message, at: self.at - token.len()..self.at, suggestion: None }
    }
}

fn literal(text: &str, ty: &Type) -> Option<Literal> {
    if text == "None" {
        return (ty.wrappers.last() == Some(&Wrapper::Optional)).then_some(Literal::None);
    }
    let lists = ty.wrappers.iter().filter(|wrapper| **wrapper != Wrapper::Optional).count();
    let int = || text.parse().ok().map(Literal::Int);
    let float = || text.parse().ok().map(Literal::Float);
    match (ty.base, lists) {
        (Base::Int | Base::SymInt, 1) => match text.strip_prefix('[') {
            Some(items) => {
                let items = items.strip_suffix(']')?.split_terminator(',');
                items.map(|item| item.trim().parse().ok()).collect::<Option<_>>().map(Literal::Ints)
            }
            None => Some(Literal::Ints(vec![text.parse().ok()?; ty.fixed_length()?])),
        },
        (_, 1..) | (Base::Tensor, _) => None,
        (Base::Int | Base::SymInt, _) if text == "Mean" => Some(Literal::Int(1)),
        (Base::Int | Base::SymInt, _) => int(),
        (Base::Float, _) => float(),
        (Base::Scalar, _) => int().or_else(float),
        (Base::Bool | Base::SymBool, _) => {
            ["False", "True"].contains(&text).then_some(Literal::Bool(text == "True"))
        }
        (Base::Str, _) => {
            let inner = text.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
            Some(Literal::Str(inner.to_owned()))
        }
        // PyTorch prints a dtype as its number in `c10::ScalarType`.
        (Base::ScalarType, _) => match text {
            "4" | "long" => Some(Literal::DType(DType::I64)),
            "6" | "float" => Some(Literal::DType(DType::F32)),
            _ => None,
        },
        (Base::Layout | Base::Device | Base::MemoryFormat | Base::Generator, _) => {
            Some(Literal::Opaque)
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SCHEMAS: [&str; 7] = [
        "aten::var.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> Tensor",
        "aten::split.Tensor(Tensor(a -> *) self, SymInt split_size, int dim=0) -> Tensor(a)[]",
        "aten::max.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)",
        "aten::index_put_(Tensor(a!) self, Tensor?[] indices, Tensor values) -> Tensor(a!)",
        "aten::gelu(Tensor self, *, str approximate=\"none\", float eps=1.0000000000000001e-05) -> Tensor",
        "aten::max_pool2d(Tensor self, int[2] stride=[], int[2] padding=0, SymInt[2] d=[1, 1]) -> Tensor",
        "aten::_assert_scalar(Scalar self, str assert_msg) -> ()",
    ];

    #[test]
    fn a_schema_prints_back_as_it_was_written() {
        for text in SCHEMAS {
            assert_eq!(text.parse::<Schema>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_single_default_fills_a_fixed_list() {
        let schema: Schema = SCHEMAS[5].parse().unwrap();
        let default = |name| schema.argument(name).unwrap().default.clone().unwrap().value;
        assert_eq!(default("padding"), Literal::Ints(vec![0, 0]));
        assert_eq!(default("stride"), Literal::Ints(vec![]));
    }

    #[test]
    fn an_error_points_at_the_mistake() {
        let text = "aten::f(Tenser self) -> Tensor";
        let error = text.parse::<Schema>().unwrap_err();
        assert_eq!((&text[error.at], error.suggestion.as_deref()), ("Tenser", Some("Tensor")));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_damaged_schema_parses_or_points_into_its_text(
            which in 0..SCHEMAS.len(), at in 0..120usize, cut in 0..4usize, junk in "[\\[\\]()?*=,'\"é_1 -]{0,3}"
        ) {
            let mut text = SCHEMAS[which].to_owned();
            text.replace_range(at.min(text.len())..(at + cut).min(text.len()), &junk);
            match text.parse::<Schema>() {
                Ok(schema) => prop_assert_eq!(schema.to_string().parse(), Ok(schema)),
                Err(error) => prop_assert!(text.get(error.at).is_some()),
            }
        }
    }
}
