//! What all commands share.

use crate::harness::Folder;

#[test]
fn wrong_usage_is_status_2() {
    let folder = Folder::new();
    for (args, cause) in [
        ("", "Usage"),
        ("check", "MODEL.pt2"),
        ("check --soc SM8750 --sdk 2", "is not a version"),
        ("check --soc SM8750 --precision int8", "is not a precision"),
        ("check --products p.yaml --sdk 2.40", "cannot be used with"),
        ("compile mul.pt2 -o m.bin", "--soc"),
        ("socs --sdk-root sdk", "--verify"),
    ] {
        assert_eq!(folder.expect(2, args).complains(cause).stdout, "");
    }
}

#[test]
fn version_help_and_completions_go_to_stdout() {
    let folder = Folder::new();
    folder.expect(0, "--version").prints(concat!("qnnspec ", env!("CARGO_PKG_VERSION")));
    assert!(!folder.expect(0, "--help").prints("Exit status").stdout.contains("worker"));
    folder.expect(0, "completions bash").prints("--sdk-root");
}

#[test]
fn a_closed_pipe_changes_no_status() {
    let folder = Folder::new();
    for (args, status) in
        [("ops", 0), ("completions zsh", 0), ("check --soc SW6100", 1), ("explain ?", 2)]
    {
        let (_, writer) = std::io::pipe().unwrap();
        let ended =
            folder.command(args).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(ended.unwrap().code(), Some(status), "{args}");
    }
}

#[test]
fn colour_is_only_for_those_who_want_it() {
    let folder = Folder::new();
    let is_coloured = |variables: &[&str]| {
        let mut command = folder.command("check --soc SW6100");
        command.envs(variables.iter().map(|name| (name, "1")));
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]) && !is_coloured(&[]));
}
