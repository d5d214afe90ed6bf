//! Evaluates the arithmetic on sizes that an export records: Python, and SymPy's `srepr`.

use std::cmp::Ordering;

use qnnspec_graph::Scalar::{self, Bool, Float, Int};

const MOST_DEPTH: usize = 200;

/// Python's infix operators, a longer one before its prefix, with their precedences and SymPy's names.
const OPERATORS: [(&str, u8, &str); 19] = [
    ("or", 1, "Or"),
    ("and", 2, "And"),
    ("<<", 7, "LShift"),
    (">>", 7, "RShift"),
    ("==", 4, "Equality"),
    ("!=", 4, "Unequality"),
    ("<=", 4, "LessThan"),
    (">=", 4, "GreaterThan"),
    ("<", 4, "StrictLessThan"),
    (">", 4, "StrictGreaterThan"),
    ("|", 5, "BitwiseFn_bitwise_or"),
    ("&", 6, "BitwiseFn_bitwise_and"),
    ("+", 8, "Add"),
    ("-", 8, "Sub"),
    ("**", 11, "Pow"),
    ("*", 9, "Mul"),
    ("//", 9, "FloorDiv"),
    ("/", 9, "FloatTrueDiv"),
    ("%", 9, "Mod"),
];
const NOT: u8 = 3;
const NEGATION: u8 = 10;

/// Gives the value of a symbol, or of a path such as `L['x'].size()[1]`, from its parts.
pub type Names<'a> = &'a dyn Fn(&[String]) -> Option<i64>;

/// `None` if a name or a function is unknown, or a result is out of range.
pub fn evaluate(text: &str, names: Names<'_>) -> Option<Scalar> {
    let mut reader = Reader { rest: text, names, depth: 0 };
    reader.expression(0).filter(|_| reader.rest.trim().is_empty())
}

struct Reader<'a> {
    rest: &'a str,
    names: Names<'a>,
    depth: usize,
}

impl<'a> Reader<'a> {
    /// Takes the operators that bind more tightly than `least`.
    fn expression(&mut self, least: u8) -> Option<Scalar> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= MOST_DEPTH)?;
        let mut value = self.operand()?;
        while let Some(&(text, precedence, function)) =
            OPERATORS.iter().find(|it| self.rest.trim_start().starts_with(it.0))
            && precedence > least
        {
            self.eat(text);
            value = apply(function, &[value, self.expression(precedence)?])?;
        }
        self.depth -= 1;
        Some(value)
    }

    fn operand(&mut self) -> Option<Scalar> {
        if self.eat("(") {
            return self.expression(0).filter(|_| self.eat(")"));
        } else if self.eat("-") {
            return apply("Sub", &[Int(0), self.expression(NEGATION)?]);
        } else if self.eat("not ") {
            return apply("Not", &[self.expression(NOT)?]);
        }
        match self.word()? {
            "True" | "true" => Some(Bool(true)),
            "False" | "false" => Some(Bool(false)),
            digits if digits.starts_with(|c: char| c.is_ascii_digit()) => {
                digits.parse().map(Int).ok().or_else(|| digits.parse().map(Float).ok())
            }
            "Symbol" => (self.names)(&[self.described()?.to_owned()]).map(Int),
            "Float" => self.described()?.parse().ok().map(Float),
            function if self.eat("(") => {
                let mut arguments = vec![self.expression(0)?];
                while self.eat(",") {
                    arguments.push(self.expression(0)?);
                }
                apply(function.rsplit('.').next()?, &arguments).filter(|_| self.eat(")"))
            }
            name => self.path(name),
        }
    }

    fn path(&mut self, first: &str) -> Option<Scalar> {
        let mut parts = vec![first.to_owned()];
        loop {
            if self.eat("[") {
                parts.push(self.until(']')?.trim_matches(['\'', '"']).to_owned());
            } else if self.eat(".") {
                parts.extend(self.word()?.split('.').map(str::to_owned));
            } else if !self.eat("()") {
                return (self.names)(&parts).map(Int);
            }
        }
    }

    /// The string in `('s0', integer=True)`.
    fn described(&mut self) -> Option<&'a str> {
        let text = self.eat("('").then(|| self.until('\''))?;
        self.until(')').and(text)
    }

    fn word(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_start();
        let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
        let word;
        (word, self.rest) = text.split_at(end.unwrap_or(text.len()));
        Some(word).filter(|it| !it.is_empty())
    }

    fn until(&mut self, end: char) -> Option<&'a str> {
        let taken;
        (taken, self.rest) = self.rest.split_once(end)?;
        Some(taken)
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.trim_start().strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }
}

fn apply(function: &str, arguments: &[Scalar]) -> Option<Scalar> {
    let whole = |value: f64| (value.abs() < 2e18).then_some(Int(value as i64));
    match (function, arguments) {
        ("Integer" | "Identity", &[only]) => Some(only),
        ("ToFloat" | "sym_float" | "float", [only]) => Some(Float(only.float())),
        ("TruncToInt" | "trunc" | "sym_int" | "int", [only]) => whole(only.float().trunc()),
        ("FloorToInt" | "floor", [only]) => whole(only.float().floor()),
        ("CeilToInt" | "ceiling" | "ceil", [only]) => whole(only.float().ceil()),
        ("RoundToInt" | "round", [only]) => whole(only.float().round_ties_even()),
        ("TruncToFloat", [only]) => Some(Float(only.float().trunc())),
        ("OpaqueUnaryFn_sqrt" | "sqrt" | "_sym_sqrt", [only]) => Some(Float(only.float().sqrt())),
        ("OpaqueUnaryFn_log2" | "log2" | "_sym_log2", [only]) => Some(Float(only.float().log2())),
        ("Abs" | "abs", &[only]) => binary("Max", only, binary("Sub", Int(0), only)?),
        ("Not" | "sym_not", [only]) => Some(Bool(!only.is_nonzero())),
        ("Where" | "sym_ite", &[test, then, otherwise]) => {
            Some(if test.is_nonzero() { then } else { otherwise })
        }
        (_, [first, rest @ ..]) if !rest.is_empty() => {
            rest.iter().try_fold(*first, |so_far, &next| binary(function, so_far, next))
        }
        _ => None,
    }
}

fn binary(function: &str, left: Scalar, right: Scalar) -> Option<Scalar> {
    let (x, y) = (left.float(), right.float());
    let ints = (!matches!((left, right), (Float(_), _) | (_, Float(_))))
        .then(|| (left.int(), right.int()));
    let order = ints.map_or(x.partial_cmp(&y), |(a, b)| Some(a.cmp(&b)))?;
    let either = |int: fn(i64, i64) -> Option<i64>, float: f64| match ints {
        Some((a, b)) => int(a, b).map(Int),
        None => float.is_finite().then_some(Float(float)),
    };
    let holds = |test: fn(Ordering) -> bool| Some(Bool(test(order)));
    match function {
        "Add" => either(i64::checked_add, x + y),
        "Sub" => either(i64::checked_sub, x - y),
        "Mul" => either(i64::checked_mul, x * y),
        "FloorDiv" | "CleanDiv" => either(floored, (x / y).floor()),
        "CeilDiv" => either(|a, b| floored(a.checked_neg()?, b)?.checked_neg(), (x / y).ceil()),
        "Mod" | "PythonMod" => {
            either(|a, b| a.checked_sub(floored(a, b)?.checked_mul(b)?), x - (x / y).floor() * y)
        }
        "Pow" | "PowByNatural" if y >= 0.0 => {
            either(|a, b| a.checked_pow(b.try_into().ok()?), x.powf(y))
        }
        "Pow" | "FloatPow" => Some(Float(x.powf(y))),
        "FloatTrueDiv" | "IntTrueDiv" | "Rational" => (y != 0.0).then_some(Float(x / y)),
        "LShift" => either(|a, b| a.checked_mul(2_i64.checked_pow(b.try_into().ok()?)?), f64::NAN),
        "RShift" => either(|a, b| a.checked_shr(b.try_into().ok()?), f64::NAN),
        "BitwiseFn_bitwise_and" => either(|a, b| Some(a & b), f64::NAN),
        "BitwiseFn_bitwise_or" => either(|a, b| Some(a | b), f64::NAN),
        "Max" | "sym_max" | "max" => either(|a, b| Some(a.max(b)), x.max(y)),
        "Min" | "sym_min" | "min" => either(|a, b| Some(a.min(b)), x.min(y)),
        "And" => Some(Bool(left.is_nonzero() && right.is_nonzero())),
        "Or" => Some(Bool(left.is_nonzero() || right.is_nonzero())),
        "Equality" => holds(Ordering::is_eq),
        "Unequality" => holds(Ordering::is_ne),
        "LessThan" => holds(Ordering::is_le),
        "GreaterThan" => holds(Ordering::is_ge),
        "StrictLessThan" => holds(Ordering::is_lt),
        "StrictGreaterThan" => holds(Ordering::is_gt),
        _ => None,
    }
}

fn floored(a: i64, b: i64) -> Option<i64> {
    Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Option<Scalar> {
        evaluate(text, &|path| match &path.join(" ")[..] {
            "s0" => Some(7),
            "L x size 1" => Some(10),
            _ => None,
        })
    }

    #[test]
    fn both_notations_compute_as_python_does() {
        let s0 = "Symbol('s0', positive=True, integer=True)";
        for (text, expected) in [
            (format!("Add(FloorDiv(Add({s0}, Integer(-10)), Integer(2)), Integer(1))"), Int(-1)),
            (format!("TruncToInt(Mul(Float('1.5', precision=53), ToFloat({s0})))"), Int(10)),
            (format!("Max(Integer(1), Pow({s0}, Integer(2)), Integer(3))"), Int(49)),
            ("2*s0 - 3 - 1".into(), Int(10)),
            ("-s0 % 4 + 2**3*2".into(), Int(17)),
            ("1 + (L['x'].size()[1] // 2) <= 2*L['x'].size()[1]".into(), Bool(true)),
            ("(L['x'].size()[1] % 4) == 0 or not s0 > 3".into(), Bool(false)),
            ("math.trunc(1.5*torch.sym_float(s0)) / 4".into(), Float(2.5)),
        ] {
            assert_eq!(value(&text), Some(expected), "{text}");
        }
    }

    #[test]
    fn what_is_unknown_or_out_of_range_has_no_value() {
        let deep = format!("{}1{}", "(".repeat(100_000), ")".repeat(100_000));
        for text in ["u0", "s0 // 0", "9**99", "Strange(s0, 1)", "s0 s0", "(s0", "", &deep] {
            assert_eq!(value(text), None);
        }
    }
}
