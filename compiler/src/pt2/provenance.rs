//! Where in the user's Python a node came from.

use itertools::Itertools;
use qnnspec_graph::aten::SourceLine;

/// The innermost frame of a traceback that is not PyTorch's own, or else the innermost.
pub fn source_line(stack_trace: &str) -> Option<SourceLine> {
    let lines = stack_trace.lines().map(str::trim).chain([""]);
    let frames = lines.tuple_windows().filter_map(|(head, next)| {
        let (file, rest) = head.strip_prefix("File \"")?.rsplit_once("\", line ")?;
        let line: u32 = rest.split(',').next()?.parse().ok()?;
        // A frame whose file could not be read has no code.
        Some((file, line, if next.starts_with("File \"") { "" } else { next }))
    });
    let frames = frames.collect_vec();
    let &(file, line, code) =
        frames.iter().rfind(|(file, ..)| !is_pytorch(file)).or(frames.last())?;
    Some(SourceLine { file: file.to_owned(), line, code: code.to_owned() })
}

/// The path of the innermost module in a stack of the form `key,path,class;key,path,class`.
pub fn module_path(module_stack: &str) -> Option<String> {
    let (names, _class) = module_stack.rsplit(';').next()?.rsplit_once(',')?;
    // The key repeats the path, so a name's own commas are on both sides of the one between them.
    let path = names.splitn(names.matches(',').count() / 2 + 2, ',').last()?;
    (names.contains(',') && !path.is_empty()).then(|| path.to_owned())
}

/// A user's own folder may be called `torch` too, so the name alone does not decide.
fn is_pytorch(file: &str) -> bool {
    file.starts_with("<eval_with_key>")
        || file.split(['/', '\\']).tuple_windows().any(|pair| match pair {
            ("torch", inner) => inner == "nn" || inner.starts_with('_'),
            (outer, inner) => outer.ends_with("-packages") && inner == "torch",
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(files: &[&str]) -> Option<String> {
        let frame =
            |(at, file)| format!("File \"{file}\", line {at}, in f\n    y = f{at}(x)\n  ^^");
        source_line(&files.iter().enumerate().map(frame).join("\n  ")).map(|line| line.to_string())
    }

    #[test]
    fn the_innermost_line_of_the_user_is_chosen() {
        let pytorch = ["torch/nn/a.py", r"c\torch\_tensor.py", "site-packages/torch/functional.py"];
        let stack = [&["main.py", "my/torch/net.py"], &pytorch[..]].concat();
        assert_eq!(chosen(&stack).unwrap(), "my/torch/net.py:1: y = f1(x)");
        assert_eq!(chosen(&pytorch[..1]).unwrap(), "torch/nn/a.py:0: y = f0(x)");
        assert_eq!(chosen(&[]), None);
    }

    #[test]
    fn a_frame_may_have_no_code() {
        let trace = "File \"<stdin>\", line 3, in f\n  File \"torch/nn/a.py\", line 9, in g\n  g()";
        assert_eq!(source_line(trace).unwrap().to_string(), "<stdin>:3: ");
    }

    #[test]
    fn the_root_module_has_no_path() {
        assert_eq!(module_path("L__self__,,Net"), None);
        assert_eq!(module_path("L__self__,,Net;L__self__a.0,a.0,nn.ReLU").unwrap(), "a.0");
    }

    #[test]
    fn a_module_may_have_a_comma_in_its_name() {
        assert_eq!(module_path("L__self__,,Net;L__self__(3,3),(3,3),Conv").unwrap(), "(3,3)");
    }
}
