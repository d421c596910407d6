"""The examples of the manual run, and its links lead somewhere.

After its language, the fence of a block names the test that runs it, in any folder of tests/:

    ```python test_python_examples

A test that takes `example` runs once for each block that names it. One that takes `examples` runs
once for each page, with a list of those blocks. See tests/manual.py for what a block offers.
Most blocks can name one of these, and need no test of their own:

    test_python_examples   a page's blocks in turn, in one namespace and an empty folder
    test_shell_examples    a page's `sh` and `console` blocks in turn, in an empty folder
    test_c_example         a whole program, built against the installed library; must return 0

Formulas, diagrams and synopses have the language `text`. An example that no test can run says
why, as in "```sh not run: it needs a board". No block is indented, or without a language.
"""

import re

import pytest
from manual import PAGES, ROOT


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_python_examples(examples):
    namespace = {}
    for example in examples:
        example.run_python(namespace)


def test_shell_examples(examples):
    for example in examples:
        example.run_shell()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
