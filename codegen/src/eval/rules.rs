//! Ordered rules: those of an op, of a fallback, and the one of a pattern.

use qnnspec_graph::{Result, Slot, Tensor, ToArg};
use qnnspec_vocab::Port;

use super::expr::Frame;
use super::value::Value;
use crate::model::{Alternative, Let, Op, Outcome, Rewrite, Rule, Step, schedule};

impl<'b> Frame<'b> {
    /// The frame has the op's arguments.
    pub fn lower(mut self, op: &'static Op) -> Result<Value<'b>> {
        let (b, function) = (self.b, &self.evaluator.model.library[op.id]);
        b.within(&function.name, op.schema.returns.len(), || {
            let slot = |port: &Port| match *port {
                Port::Input(at) => Slot::of(self.read(&function.params[at].name)),
                Port::Output(at) => Slot::Result(at),
            };
            for (port, constraint) in op.constraints(function) {
                let constraints = constraint.expand(|other| vec![slot(other)]);
                constraints.into_iter().for_each(|it| b.constrain(slot(&port), it));
            }
            let value = self.first_rule(&op.lets, &op.rules, |number| b.rule(number))?;
            Ok(value.expect("the checker saw that some rule applies"))
        })
    }

    /// The outcome of the first rule that applies. `note` is given its number before that runs.
    pub fn first_rule(
        &mut self,
        lets: &'static [Let],
        rules: &'static [Rule],
        note: impl Fn(usize),
    ) -> Result<Option<Value<'b>>> {
        for ((rule, [tested, used]), number) in rules.iter().zip(schedule(lets, rules)).zip(1..) {
            self.define(tested)?;
            if rule.condition.as_ref().map_or(Ok(true), |condition| self.get(condition))? {
                note(number);
                self.define(used)?;
                return self.outcome(rule).map(Some);
            }
        }
        Ok(None)
    }

    pub fn define(&mut self, lets: Vec<&'static Let>) -> Result<()> {
        for Let { name, value } in lets {
            let value = self.get(value)?;
            self.variables.push((name, value));
        }
        Ok(())
    }

    fn outcome(&mut self, rule: &'static Rule) -> Result<Value<'b>> {
        let (message, shown) = match &rule.outcome {
            Outcome::Value(value) => return self.get(value),
            Outcome::Reject { message, values } => (message, values),
        };
        let values =
            shown.iter().map(|it| self.get(&it.value)).collect::<Result<Vec<Value<'b>>>>()?;
        let named = shown.iter().zip(&values).map(|(it, value)| (&*it.name, value as &dyn ToArg));
        Err(self.b.reject(
            message,
            rule.when.as_deref().unwrap_or_default(),
            &Vec::from_iter(named),
        ))
    }

    /// The replacement, if the pattern ends in `matched`.
    pub fn apply(mut self, rewrite: &'static Rewrite, matched: Tensor) -> Result<Option<Tensor>> {
        let b = self.b;
        self.variables.push((Rewrite::ROOT, Value::Tensor(matched)));
        for (alternative, number) in rewrite.alternatives.iter().zip(1..) {
            let note = |_| {
                if rewrite.alternatives.len() > 1 {
                    b.alternative(&rewrite.name, number);
                }
            };
            if let Some(replacement) = self.attempt(alternative, &alternative.steps, &note)? {
                return Ok(Some(replacement.to(b)));
            }
        }
        Ok(None)
    }

    /// Matches the `steps` that are left, in each way that they can be.
    fn attempt(
        &mut self,
        alternative: &'static Alternative,
        steps: &'static [Step],
        note: &impl Fn(usize),
    ) -> Result<Option<Value<'b>>> {
        let Some((step, rest)) = steps.split_first() else {
            let Alternative { lets, equalities, rule, .. } = alternative;
            let is_whole = equalities.as_ref().map_or(Ok(true), |test| self.get(test))?;
            let rules = if is_whole { std::slice::from_ref(rule) } else { &[] };
            return self.first_rule(lets, rules, note);
        };
        let (b, outer) = (self.b, self.variables.len());
        let params = &self.evaluator.model.library[step.op].params;
        for call in b.calls_of(self.evaluator.qnn_def(step.op), self.read(&step.subject).to(b)) {
            for (param, variable) in params.iter().zip(&step.fields) {
                variable
                    .iter()
                    .try_for_each(|it| self.receive(&call, &param.name, it, &param.ty))?;
            }
            if let Some(replacement) = self.attempt(alternative, rest, note)? {
                return Ok(Some(replacement));
            }
            self.variables.truncate(outer);
        }
        Ok(None)
    }
}
