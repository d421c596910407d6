"""The examples of the manual run, and its links lead somewhere.

After its language, the fence of a block names the test that runs it, in any folder of tests/:

    ```python test_python_examples

A test that takes `example` runs once for each block that names it. One that takes `examples` runs
once for each page, with a list of those blocks. See tests/manual.py for what a block offers.
Most blocks can name one of these, and need no test of their own:

    test_python_examples   a page's blocks in turn, in one namespace and a new folder
    test_shell_examples    a page's `sh` and `console` blocks in turn, in a new folder
    test_c_example         a whole program, built against the installed library; must return 0

Formulas, diagrams and synopses have the language `text`. An example that no test can run says
why, as in "```sh not run: it needs a board". No block is indented, or without a language.
"""

import re
from itertools import pairwise
from pathlib import Path

import pytest
from manual import PAGES, ROOT, blocks, tokens
from tinseal import vectors


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text("remember the milk\n")
    Path("photos").mkdir()


def test_python_examples(examples):
    namespace = {}
    for example in examples:
        example.run_python(namespace)


def test_shell_examples(examples):
    for example in examples:
        example.run_shell()


def test_vector_file_example(example):
    Path("example.txt").write_text(example.text)
    assert vectors.check(vectors.read("example.txt")).ok


def test_no_example_goes_unrun():
    sources = "".join(path.read_text() for path in ROOT.glob("tests/**/test_*.py"))
    tests = set(re.findall(r"^def (test_\w+)\(examples?\b", sources, re.MULTILINE))

    def is_accounted_for(block):
        if not block.remark:
            return block.language == "text"
        return block.remark.startswith("not run: ") or set(block.remark.split()) <= tests

    assert [str(block) for block in blocks() if not is_accounted_for(block)] == []


def anchors(page):
    """As GitHub makes them."""
    headings = [b.content for a, b in pairwise(tokens(page)) if a.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
