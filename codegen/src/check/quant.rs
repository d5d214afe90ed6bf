//! Quant constraints, and contradictions among them.

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_vocab::{Constraint, Port};

use super::one_line;
use crate::Diagnostics;
use crate::diagnostic::Span;
use crate::lang::syntax::{self, Argument, At, Expr, Kind, Operator};
use crate::load::{Text, raw};
use crate::model::{QnnOp, Quant};

const FORMS: [(&str, &[&str]); 9] = [
    ("same_as", &["tensor"]),
    ("fixed", &["bits", "scale", "zero_point"]),
    ("covers", &["min", "max"]),
    ("saturates", &["min", "max"]),
    ("clips_to", &["tensor"]),
    ("symmetric", &["bits"]),
    ("weight", &["channel_axis"]),
    ("bias", &["input", "weight"]),
    ("integer", &[]),
];

/// The constraints of one spec.
pub(super) struct Constraints {
    own: Vec<(Quant, Span)>,
    has_contradiction: bool,
}

/// `ports` names the tensors that can be constrained.
pub(super) fn check(
    written: &raw::Quant,
    ports: &[(String, Port)],
    report: &mut Diagnostics,
) -> Constraints {
    let mut own = Vec::new();
    for (key, texts) in written.iter() {
        let port = find_port(key.as_str(), |_| key.span, ports, report);
        for text in texts.items() {
            let constraint = Reader { text, ports, report }.constraint();
            let Some((port, constraint)) = port.zip(constraint) else { continue };
            if matches!(constraint, Constraint::SameAs(other) | Constraint::Bias { input: other, .. } | Constraint::Bias { weight: other, .. } if other == port)
            {
                report
                    .error(text.span, format!("the encoding of `{key}` cannot follow from itself"))
                    .help("name another tensor");
            }
            own.push((
                Quant { port, constraint, text: format!("{key}: {}", one_line(text)) },
                text.span,
            ));
        }
    }
    let found =
        contradictions(&own.iter().map(|(quant, _)| (quant.port, quant.constraint)).collect_vec());
    for &(first, second) in &found {
        let error = report.error(
            own[second].1,
            format!("`{}` contradicts `{}`", own[second].0.text, own[first].0.text),
        );
        error
            .also(own[first].1, "the other is here")
            .help("no encoding meets both: keep one, or drop a `same_as` that joins them");
    }
    Constraints { own, has_contradiction: !found.is_empty() }
}

impl Constraints {
    /// Checks them against those of the QNN op that a rule ends in. The map gives the ATen op's
    /// port for each of the QNN op's that is one.
    pub fn check_inherited(
        &mut self,
        inherited: &Option<(&QnnOp, HashMap<Port, Port>)>,
        rule: Span,
        report: &mut Diagnostics,
    ) {
        let Some((op, ports)) = inherited.as_ref().filter(|_| !self.has_contradiction) else {
            return;
        };
        let outer = |port: &Port| ports.get(port).map_or(Err(*port), |&own| Ok(own));
        let theirs = op.quant.iter().map(|quant| {
            (outer(&quant.port), quant.constraint.expand(|port| vec![outer(port)])[0])
        });
        let ours = self
            .own
            .iter()
            .map(|(quant, _)| (Ok(quant.port), quant.constraint.expand(|port| vec![Ok(*port)])[0]));
        let all = theirs.chain(ours).collect_vec();
        let pairs = contradictions(&all)
            .into_iter()
            .filter(|_| contradictions(&all[..op.quant.len()]).is_empty());
        for (first, second) in pairs.take(1) {
            let Some((own, span)) = self.own.get(second.saturating_sub(op.quant.len())) else {
                continue;
            };
            let texts = op
                .quant
                .iter()
                .chain(self.own.iter().map(|(quant, _)| quant))
                .map(|quant| &quant.text)
                .collect_vec();
            report
                .error(
                    *span,
                    format!(
                        "`{}` contradicts `{}`, given the constraints of `qnn.{}`",
                        own.text, texts[first], op.name
                    ),
                )
                .also(rule, "they are inherited through this rule")
                .note(format!("{} has them", op.home.path))
                .help("remove it: the HTP's constraints cannot be overridden");
            self.has_contradiction = true;
        }
    }

    pub fn finish(self) -> Vec<Quant> {
        self.own.into_iter().map(|(quant, _)| quant).collect()
    }
}

/// The pairs of constraints, by index, that no encoding meets.
fn contradictions<P: Copy + PartialEq>(all: &[(P, Constraint<P>)]) -> Vec<(usize, usize)> {
    let mut groups: Vec<Vec<P>> = Vec::new();
    for &(port, constraint) in all {
        let members =
            if let Constraint::SameAs(other) = constraint { vec![port, other] } else { vec![port] };
        let joined = groups
            .extract_if(.., |group| members.iter().any(|member| group.contains(member)))
            .concat();
        groups.push([members, joined].concat());
    }
    let shares = |a: &P, b: &P| groups.iter().any(|group| group.contains(a) && group.contains(b));
    let pairs = all.iter().enumerate().tuple_combinations();
    let clashing = pairs
        .filter(|((_, (p, a)), (_, (q, b)))| shares(p, q) && (excludes(a, b) || excludes(b, a)));
    clashing
        .map(|((first, _), (second, _))| (first, second))
        .unique_by(|&(_, second)| second)
        .collect()
}

fn excludes<P: PartialEq>(a: &Constraint<P>, b: &Constraint<P>) -> bool {
    use Constraint::{Bias, Covers, Fixed, Integer, SameAs, Symmetric, Weight};

    match (a, b) {
        (Integer, other) => *other != Integer,
        (Fixed { bits, .. }, Fixed { bits: other, .. }) => bits == other && a != b,
        (Fixed { bits, .. }, Symmetric { bits: Some(other) }) if bits != other => false,
        (Fixed { bits, zero_point, .. }, Symmetric { .. } | Weight { .. }) => {
            *zero_point != 1 << (bits - 1)
        }
        (&Fixed { bits, scale, zero_point }, &Covers { min, max }) => {
            // The top step may be missing, as when [0, 1] has a scale of 1/256.
            min < -zero_point as f64 * scale || max > ((1 << bits) - zero_point) as f64 * scale
        }
        (Weight { .. }, Weight { .. }) | (Bias { .. }, Bias { .. }) => a != b,
        (Bias { .. }, other) => !matches!(other, SameAs(_) | Symmetric { .. }),
        _ => false,
    }
}

fn find_port(
    name: &str,
    place: impl FnOnce(&Diagnostics) -> Span,
    ports: &[(String, Port)],
    report: &mut Diagnostics,
) -> Option<Port> {
    let found = ports.iter().find(|(own, _)| own == name).map(|&(_, port)| port);
    if found.is_none() {
        report
            .error(place(report), format!("the op has no tensor `{name}`"))
            .suggest(name, ports.iter().map(|(own, _)| own));
    }
    found
}

struct Reader<'a> {
    text: &'a Text,
    ports: &'a [(String, Port)],
    report: &'a mut Diagnostics,
}

impl Reader<'_> {
    fn constraint(&mut self) -> Option<Constraint<Port>> {
        let written = syntax::parse(self.text.as_str())
            .map_err(|error| error.report(self.text, self.report))
            .ok()?;
        let (name, arguments): (&str, &[Argument]) = match &written.kind {
            Kind::Name(name) => (name, &[]),
            Kind::Call(call) if call.receiver.is_none() => (&call.name.text, &call.arguments),
            _ => (self.text.as_str(), &[]),
        };
        let Some((_, params)) = FORMS.iter().find(|(own, _)| *own == name) else {
            let span = self.report.within(self.text, 0..name.len());
            self.report
                .error(span, format!("unknown constraint `{name}`"))
                .suggest(name, FORMS.map(|(own, _)| own));
            return None;
        };
        let is_for = |at: usize, argument: &Argument, wanted: usize| {
            argument.name.as_ref().map_or(at == wanted, |name| name.text == params[wanted])
        };
        let ordered = (0..params.len()).filter_map(|wanted| {
            arguments.iter().enumerate().find(|(at, own)| is_for(*at, own, wanted))
        });
        let ordered = ordered.map(|(_, argument)| &argument.value).collect_vec();
        Some(match (name, &ordered[..]) {
            _ if ordered.len() != arguments.len() => return self.misused(name, params),
            ("same_as", [other]) => Constraint::SameAs(self.port(other)?),
            ("bias", [input, weight]) => {
                Constraint::Bias { input: self.port(input)?, weight: self.port(weight)? }
            }
            ("clips_to", [other]) => Constraint::ClipsTo(self.port(other)?),
            ("symmetric", []) => Constraint::Symmetric { bits: None },
            ("symmetric", [bits]) => Constraint::Symmetric { bits: Some(self.bits(bits)? as u8) },
            ("saturates", [min, max]) => {
                let min = self.number(min, "a number", |_| true)?;
                Constraint::Saturates {
                    min,
                    max: self.number(max, "a number above the first", |max| max > min)?,
                }
            }
            ("integer", []) => Constraint::Integer,
            ("weight", []) => Constraint::Weight { channel_axis: None },
            ("weight", [axis]) => Constraint::Weight {
                channel_axis: Some(self.number(axis, "an axis from 0 to 4", |axis| {
                    [0., 1., 2., 3., 4.].contains(&axis)
                })? as usize),
            },
            ("covers", [min, max]) => {
                let min = self.number(min, "a number", f64::is_finite)?;
                Constraint::Covers {
                    min,
                    max: self.number(max, "a number above the first", |max| {
                        max > min && max.is_finite()
                    })?,
                }
            }
            ("fixed", [bits, scale, zero_point]) => {
                let bits = self.bits(bits)?;
                let scale = self
                    .number(scale, "a number above 0", |scale| scale > 0. && scale.is_finite())?;
                let is_code =
                    |point: f64| point.fract() == 0. && (0.0..bits.exp2()).contains(&point);
                Constraint::Fixed {
                    bits: bits as u8,
                    scale,
                    zero_point: self.number(
                        zero_point,
                        "a whole number that fits the bits",
                        is_code,
                    )? as i64,
                }
            }
            _ => return self.misused(name, params),
        })
    }

    fn misused<T>(&mut self, name: &str, params: &[&str]) -> Option<T> {
        let usage = if params.is_empty() {
            name.to_owned()
        } else {
            format!("{name}({})", params.join(", "))
        };
        self.report
            .error(self.text.span, format!("these are not the arguments of `{name}`"))
            .help(format!("write `{usage}`"));
        None
    }

    fn port(&mut self, written: &Expr) -> Option<Port> {
        let (text, at): (&Text, &At) = (self.text, &written.at);
        find_port(
            &text.value[at.clone()],
            |report| report.within(text, at.clone()),
            self.ports,
            self.report,
        )
    }

    fn bits(&mut self, written: &Expr) -> Option<f64> {
        self.number(written, "8 or 16", |bits| [8., 16.].contains(&bits))
    }

    fn number(
        &mut self,
        written: &Expr,
        expected: &str,
        is_valid: impl Fn(f64) -> bool,
    ) -> Option<f64> {
        let value = evaluate(written).filter(|&value| !value.is_nan() && is_valid(value));
        if value.is_none() {
            let span = self.report.within(self.text, written.at.clone());
            self.report
                .error(span, format!("expected {expected}"))
                .help("write a number, or a fraction such as `1 / 256`");
        }
        value
    }
}

fn evaluate(written: &Expr) -> Option<f64> {
    match &written.kind {
        Kind::Int(value) => Some(*value as f64),
        Kind::Name(name) if name == "inf" => Some(f64::INFINITY),
        Kind::Float(digits) => digits.parse().ok(),
        Kind::Unary(Operator("-"), inner) => Some(-evaluate(inner)?),
        Kind::Binary(Operator("/"), left, right) => Some(evaluate(left)? / evaluate(right)?),
        _ => None,
    }
}
