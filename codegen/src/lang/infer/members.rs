//! What follows a dot and is not called: a field, a mode, or the name of a QNN op.

use qnnspec_vocab::Layout;

use super::Checker;
use crate::Diagnostics;
use crate::lang::Type;
use crate::lang::syntax::{self, At};
use crate::lang::tree::{Expr, Kind};

impl Checker<'_, '_> {
    pub(super) fn member(&mut self, base: &syntax::Expr, name: &str, at: &At) -> Expr {
        let library = self.scope.library;
        let path = base.dotted().filter(|path| !self.scope.has(path[0])).unwrap_or_default();
        match (&path[..], path.first().and_then(|it| library.find_type(it, self.text.span.file))) {
            (["qnn"], _) => {
                self.check_op_name(name, at);
                Expr::new(Kind::Str(name.to_owned()), Type::Op)
            }
            ([_], Some(modes @ Type::Modes(_))) => self.mode(modes, name, at),
            (["aten" | "qnn", ..], _) => self.uncalled(name, at),
            _ => self.record_field(base, name, at),
        }
    }

    fn record_field(&mut self, base: &syntax::Expr, name: &str, at: &At) -> Expr {
        let base = self.infer(base);
        let record = match base.ty.clone() {
            Type::Record(record) => record,
            Type::Invalid => return Expr::INVALID,
            _ => return self.uncalled(name, at),
        };
        let Some(position) = record.members.iter().position(|(own, _)| own == name) else {
            self.error(
                &(at.end - name.len()..at.end),
                format!("`{}` has no field `{name}`", record.name),
            )
            .suggest(name, record.members.iter().map(|(own, _)| own));
            return Expr::INVALID;
        };
        Expr::new(Kind::Field(Box::new(base), position), record.members[position].1.clone())
    }

    fn uncalled(&mut self, name: &str, at: &At) -> Expr {
        self.scope.is_incomplete = true;
        self.fail(at, format!("`{name}` is not called"), format!("write `{name}(…)`"))
    }

    /// Where ops are `wanted`, each string that is written out must name one.
    pub(super) fn check_op_names(&mut self, written: &syntax::Expr, wanted: &Type) {
        match (&written.kind, wanted) {
            (syntax::Kind::Str(name), Type::Op) if name != Layout::Elementwise.name() => {
                self.check_op_name(name, &written.at);
            }
            (syntax::Kind::List(items), Type::List(item)) => {
                items.iter().for_each(|own| self.check_op_names(own, item));
            }
            (syntax::Kind::If { then: first, otherwise: second, .. }, _)
            | (syntax::Kind::Binary(syntax::Operator("+"), first, second), Type::List(_))
                if wanted.contains(&|ty| *ty == Type::Op) =>
            {
                self.check_op_names(first, wanted);
                self.check_op_names(second, wanted);
            }
            _ => {}
        }
    }

    fn check_op_name(&mut self, name: &str, at: &At) {
        let place = |report: &Diagnostics| report.within(self.text, at.clone());
        self.scope.library.resolve(&["qnn", name], place, self.scope.report);
    }
}
