"""The commands of docs/firmware.md do what it says."""

import re
import sys

import pytest
from firmware.simulate import output
from firmware.targets import ATMEGA328P, ROOT, run


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """The sources, without the results of any build."""
    for path in ROOT.iterdir():
        if path.name not in ("build", "dist"):
            (tmp_path / path.name).symlink_to(path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def follow(commands):
    """Everything is installed already."""
    commands = re.sub(r"^(make package|sudo apt-get).*", "", commands, flags=re.MULTILINE)
    return run(
        "bash", "-eo", "pipefail", "-c", commands.replace(".venv/bin/python", sys.executable)
    )


def test_from_nothing_to_a_frame(examples, checkout):
    commands, promised = examples
    assert follow(commands.text).endswith(promised.text)


def test_the_benchmark_for_a_real_chip(example, checkout):
    follow(example.text)
    printed = output(ATMEGA328P, checkout / "dist/bench.elf")
    assert re.fullmatch(r"key 16 \d+\n((en|de)crypt \d+ \d+\n){12}passed\n", printed), printed
