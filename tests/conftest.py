"""Hands each test the blocks of the manual that name it."""

from itertools import groupby

import manual
import pytest


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """The sources, without the results of any build."""
    for path in manual.ROOT.iterdir():
        if path.name not in ("build", "dist"):
            (tmp_path / path.name).symlink_to(path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def pytest_generate_tests(metafunc):
    if not {"example", "examples"} & set(metafunc.fixturenames):
        return
    test = metafunc.function.__name__
    blocks = [block for block in manual.blocks() if test in block.remark.split()]
    assert blocks, f"no block of the manual names {test}"
    if "example" in metafunc.fixturenames:
        metafunc.parametrize("example", blocks, ids=str)
    else:
        pages = {page: list(group) for page, group in groupby(blocks, lambda block: block.page)}
        metafunc.parametrize("examples", list(pages.values()), ids=list(pages))
