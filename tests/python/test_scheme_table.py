from pathlib import Path


def test_the_docs_show_the_librarys_table(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "tools")
    import pages
    import scheme_table

    stale = pages.updated("scheme-table", scheme_table.sections())
    assert not stale, "run python tools/scheme_table.py"
