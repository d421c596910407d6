"""No public name goes missing or changes, and none is added by accident."""

from manual import ROOT, shell


def test_the_public_interface_is_the_one_listed():
    listed = set((ROOT / "tests/public.txt").read_text().splitlines())
    present = set(shell(f"python '{ROOT}/tools/public.py'").splitlines())
    assert sorted(listed - present) == [], "programs that use these would break"
    assert sorted(present - listed) == [], "if these are for good, add them to tests/public.txt"
