//! The hint for a call that fits another overload of its op.

use super::{Binder, Checker};
use crate::Diagnostics;
use crate::lang::Type;
use crate::lang::library::{FunctionId, FunctionKind, Library};
use crate::lang::syntax::{self, Argument};

impl Library {
    /// Offers an overload of `id` that takes these arguments, in the first mistake after `mistakes`.
    pub fn offer_overload(
        &self,
        id: FunctionId,
        arguments: &[(&Argument, Type)],
        mistakes: usize,
        report: &mut Diagnostics,
    ) {
        let Some((packet, _)) = self[id].name.rsplit_once('.') else { return };
        let prefix = format!("{packet}.");
        let overloads = self.by_name.range(prefix.clone()..);
        let overloads = overloads.take_while(|(name, _)| name.starts_with(&prefix));
        let takes = |id: FunctionId| Binder::accepts(&self[id], arguments);
        if self[id].kind == FunctionKind::Aten
            && !takes(id)
            && !arguments.iter().any(|(_, ty)| ty.is_invalid())
            && let Some((name, _)) = overloads.into_iter().find(|&(_, &other)| takes(other))
            && let Some(mistake) = report.nth(mistakes)
        {
            let name = name.strip_suffix(".default").unwrap_or(name);
            mistake.help(format!("did you mean the overload `{name}`? It takes these arguments"));
        }
    }
}

impl Checker<'_, '_> {
    /// For a call of `id`, if it has added to the `mistakes` that there were before.
    pub(super) fn offer_overload(
        &mut self,
        id: FunctionId,
        arguments: &[Argument],
        mistakes: usize,
    ) {
        let found = self.scope.report.count();
        if found == mistakes || std::mem::replace(&mut self.is_guessing, true) {
            return;
        }
        let mut ty = |value: &syntax::Expr| self.infer(value).ty;
        let typed: Vec<_> = arguments.iter().map(|it| (it, ty(&it.value))).collect();
        self.is_guessing = false;
        self.scope.report.rewind(found);
        self.scope.library.offer_overload(id, &typed, mistakes, self.scope.report);
    }
}
