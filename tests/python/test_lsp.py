"""`qnnspec lsp`, through the client of pygls."""

import asyncio
import os
from pathlib import Path
from urllib.parse import unquote, urlparse

from lsprotocol import types
from pygls.lsp.client import LanguageClient

ROOT = Path(__file__).parents[2]

SPEC = """\ufeff# Ünïcode 🙂, and the line endings of Windows.
- op: mine::norm(Tensor x, int[]? dims=None) -> Tensor
  let:
    axes: axes_or_all(x, dims)
    how: Options(axes, true)
  rules:
    - decompose: RULE
  cases: [randn(3)]

- record: "Options(axes: [int], keeps: bool)"
""".replace("\n", "\r\n")
RIGHT = "let total = aten.sum.dim_IntList(x, how.axes, keepdim = how.keeps); x / total"


class Editor:
    def __init__(self, client, path):
        self.client, self.uri, self.text = client, path.as_uri(), None
        self.published = asyncio.Queue()
        client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda it: self.published.put_nowait(it)
        )

    async def type(self, text):
        """Nothing is saved. Gives the file's diagnostics."""
        if self.text is None:
            item = types.TextDocumentItem(self.uri, "yaml", 0, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            document = types.VersionedTextDocumentIdentifier(version=1, uri=self.uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(document, [change])
            )
        self.text, published = text, await self.published.get()
        assert unquote(published.uri) == unquote(self.uri)
        return published.diagnostics

    def after(self, words):
        lines = self.text[: self.text.index(words) + len(words)].split("\n")
        position = types.Position(len(lines) - 1, len(lines[-1]))
        return {"text_document": types.TextDocumentIdentifier(self.uri), "position": position}

    async def completions(self, words):
        params = types.CompletionParams(**self.after(words))
        return {it.label for it in await self.client.text_document_completion_async(params)}

    async def hover(self, words):
        found = await self.client.text_document_hover_async(types.HoverParams(**self.after(words)))
        return found and found.contents.value

    async def definition(self, words):
        """The file's name, and its text from the definition to the end of that line."""
        params = types.DefinitionParams(**self.after(words))
        found = await self.client.text_document_definition_async(params)
        path, start = Path(unquote(urlparse(found.uri).path)), found.range.start
        text = self.text if unquote(found.uri) == unquote(self.uri) else path.read_text("utf-8")
        return path, text.splitlines()[start.line][start.character :]


def in_editor(path, work):
    async def session():
        client = LanguageClient("tests", "1")
        editor = Editor(client, path)
        await client.start_io(os.environ["QNNSPEC_BINARY"], "lsp")
        await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        client.initialized(types.InitializedParams())
        try:
            await work(editor)
        finally:
            await client.shutdown_async(None)
            client.exit(None)
            await client.stop()

    asyncio.run(asyncio.wait_for(session(), 120))


def own_file(tmp_path):
    (tmp_path / "my spécs/ops/mine").mkdir(parents=True)
    return tmp_path / "my spécs/ops/mine/norm.yaml"


def test_mistakes_come_and_go_as_the_text_changes(tmp_path):
    async def work(editor):
        (mistake,) = await editor.type(SPEC.replace("RULE", RIGHT.replace("how.keeps", "how.keep")))
        line = editor.text.splitlines()[mistake.range.start.line]
        assert line[mistake.range.start.character : mistake.range.end.character] == "keep"
        assert "did you mean `keeps`?" in mistake.message
        (broken,) = await editor.type("- op: [")
        assert "not valid YAML" in broken.message
        assert not await editor.type(SPEC.replace("RULE", RIGHT))

    in_editor(own_file(tmp_path), work)


def test_completion_works_in_an_unfinished_expression(tmp_path):
    async def work(editor):
        for typed, offered, not_offered in [
            ("aten.", {"relu", "sum.dim_IntList"}, "Conv2d"),
            ("aten.sum.di", {"dim_IntList"}, "relu"),
            ("qnn.Co", {"Conv2d"}, "relu"),
            ("x + ax", {"axes", "dims", "axes_or_all", "wrap_dim", "Options", "aten"}, "grid_taps"),
            ("aten.sum.dim_IntList(x, ", {"keepdim", "axes"}, "relu"),
            ("how.", {"keeps"}, "dims"),
        ]:
            await editor.type(SPEC.replace("RULE", typed))
            found = await editor.completions(f"decompose: {typed}")
            assert offered <= found, typed
            assert not_offered not in found, typed

    in_editor(own_file(tmp_path), work)


def test_hover_and_definition_know_ops_helpers_and_variables(tmp_path):
    async def work(editor):
        await editor.type(SPEC.replace("RULE", RIGHT))
        assert "aten::sum.dim" in (await editor.hover("aten.su")).replace("\\", "")
        assert "The axes that a reduction covers" in await editor.hover("axes_or")
        assert "dims: [int]?" in await editor.hover("(x, di")
        assert "keepdim: bool" in await editor.hover("keepd")
        assert "total: Tensor" in await editor.hover("x / tot")
        assert await editor.hover("# Ün") is None
        for words, file, text in [
            ("aten.sum.dim", "sum.yaml", "aten::sum.dim_IntList("),
            ("axes_or", "helpers.yaml", "axes_or_all(x: Tensor"),
            ("(x, di", "norm.yaml", "dims=None"),
            ("x / tot", "norm.yaml", "total = aten"),
            ("how.kee", "norm.yaml", "keeps: bool"),
        ]:
            path, found = await editor.definition(words)
            assert (path.name, found[: len(text)]) == (file, text)

    in_editor(own_file(tmp_path), work)


def test_in_a_checkout_definitions_are_in_its_own_files():
    path = ROOT / "specs/ops/reduce/var.yaml"

    async def work(editor):
        assert not await editor.type(path.read_text(encoding="utf-8"))
        assert (await editor.definition("axes_or"))[0] == ROOT / "specs/helpers.yaml"

    in_editor(path, work)
