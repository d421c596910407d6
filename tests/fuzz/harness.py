"""What the atheris targets share. Each takes libFuzzer's arguments, the corpus first."""

import gc
import inspect
import os
import re
import sys
from pathlib import Path

import atheris

# Seeds carry this key, so that it can be recognised in a message. No number spells a part of it.
SECRET = bytes.fromhex("c0ffee5eedbabe1dfaceb0a7decade9f")
_PARTS = [SECRET.hex()[start : start + 8] for start in range(25)]

_PRODUCT = re.compile(r"tinseal\b(?!\.reference)")
_MEMORY = os.memfd_create("input")


def as_file(content):
    """A path to this content, until the next call. A file on disk would take most of the time."""
    os.pwrite(_MEMORY, content, 0)
    os.ftruncate(_MEMORY, len(content))
    return f"/proc/self/fd/{_MEMORY}"


def check_no_secret(text):
    assert not any(part in text.lower() for part in _PARTS), text


def check_form(error, kinds=(ValueError,), start=""):
    """Ours, on one printable line, and with no other error shown behind it."""
    assert type(error) in kinds, repr(error)
    assert str(error).startswith(start), repr(error)
    assert str(error).removeprefix(start), repr(error)
    assert str(error).isprintable(), repr(error)
    assert error.__cause__ is None
    assert error.__context__ is None or error.__suppress_context__


def instrument_package():
    """instrument_imports cannot see through the loader of an editable install."""
    for function in gc.get_objects():
        if inspect.isfunction(function) and _PRODUCT.match(function.__module__ or ""):
            atheris.instrument_func(function)


def fuzz(test_one_input, seeds, **options):
    corpus = Path(sys.argv[1])
    if corpus.is_dir():  # A file is one input to run again.
        for number, seed in enumerate(seeds):
            (corpus / f"seed-{number}").write_bytes(seed)
    instrument_package()
    atheris.Setup(sys.argv, test_one_input, **options)
    atheris.Fuzz()
