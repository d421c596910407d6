"""The lines of `fleet` and `device`: hex in, after a label if there is a tab; hex or JSON out."""

import codecs
import errno
import io
import json
import os
import re
import select
from collections.abc import Iterator
from typing import NamedTuple

import click

from tinseal._output import Output, errors_about, os_error
from tinseal.fleet import Opened, _formats

MAX_LINE_SIZE = 8192
MAX_BATCH_LINES = 4096

_STDIN, _STDOUT = 0, 1
_READ_SIZE = 2**16
_MAX_BATCH_SIZE = 2**20
_SEPARATOR = re.compile(r"[\s:,]+")


class Line(NamedTuple):
    label: bytes | None
    data: bytes | None  # None if the line is not hex, or is over-long.


def _associated_data(ctx: click.Context, param: click.Parameter, text: str) -> bytes:
    data = _hex(text)
    if data is None:
        raise click.BadParameter("expected pairs of hex digits, such as 00ff")
    _formats.check_associated_data(data)
    return data


ad_option = click.option(
    "--ad",
    "associated_data",
    metavar="HEX",
    default="",
    callback=_associated_data,
    help="Associated data of every frame: authenticated, but not sent.",
)


def parse_line(line: bytes) -> Line:
    if len(line) > MAX_LINE_SIZE:
        return Line(None, None)
    label, tab, digits = line.rpartition(b"\t")
    return Line(label if tab else None, _hex(digits.decode("latin-1")))


def _hex(text: str) -> bytes | None:
    if "\r" in text.rstrip():  # Lines that end in CR alone would run together.
        return None
    try:
        return bytes.fromhex(text)
    except ValueError:
        groups = [group.removeprefix("0x") for group in _SEPARATOR.split(text.lower())]
    try:
        return bytes.fromhex(" ".join(groups))
    except ValueError:
        return None


def _raw_batches() -> Iterator[list[bytes]]:
    """The lines of standard input, as many at a time as have come, and never waiting for more.

    Stops with an error once standard output has lost its reader, before more input is taken.
    """
    events = select.poll()
    events.register(_STDIN, select.POLLIN)
    events.register(_STDOUT, 0)  # Errors are reported unasked.

    def input_is_ready(wait: bool) -> bool:
        ready = dict(events.poll(None if wait else 0))
        if _STDOUT in ready:
            raise os_error(errno.EPIPE, "standard output")
        return _STDIN in ready

    rest, is_first, has_ended = b"", True, False
    while not has_ended:
        text = bytearray(rest)
        while len(text) < _MAX_BATCH_SIZE and input_is_ready(wait=len(text) == len(rest)):
            with errors_about("standard input"):
                piece = os.read(_STDIN, _READ_SIZE)
            if has_ended := not piece:
                break
            text += piece
        *lines, rest = bytes(text).split(b"\n")
        if has_ended and rest:
            lines.append(rest)
        rest = rest[: MAX_LINE_SIZE + 1 + len(codecs.BOM_UTF8)]  # Enough to stay over-long.
        if is_first and lines:
            lines[0], is_first = lines[0].removeprefix(codecs.BOM_UTF8), False
        for start in range(0, len(lines), MAX_BATCH_LINES):
            input_is_ready(wait=False)
            yield lines[start : start + MAX_BATCH_LINES]


def frame_batches() -> Iterator[list[Line]]:
    return (list(map(parse_line, lines)) for lines in _raw_batches())


def payload_batches() -> Iterator[tuple[list[bytes | None], list[bytes]]]:
    """Labels and payloads, up to the first line that is neither blank nor a payload."""
    number = 0
    for lines in _raw_batches():
        labels: list[bytes | None] = []
        payloads: list[bytes] = []
        for line in lines:
            number += 1
            label, data = parse_line(line)
            if data == b"" and not line.strip():  # A stray one must not become a command.
                continue
            if data is None or len(data) > _formats.MAX_PAYLOAD_SIZE:
                yield labels, payloads
                raise ValueError(
                    f"line {number} is not a payload of up to {_formats.MAX_PAYLOAD_SIZE} bytes "
                    "in hex, such as 00ff; only the lines before it were sealed"
                )
            labels.append(label)
            payloads.append(data)
        yield labels, payloads


def standard_output() -> Output:
    with errors_about("standard output"):
        return Output(io.FileIO(_STDOUT, "w", closefd=False), "standard output")


def frame_line(label: bytes | None, frame: bytes) -> bytes:
    return b"%s%s\n" % (b"" if label is None else label + b"\t", frame.hex().encode())


def result_line(label: bytes | None, result: Opened) -> str:
    device, counter, payload, error = result
    start = "{" if label is None else f'{{"label": {json.dumps(label.decode(errors="replace"))}, '
    if payload is None:
        return f'{start}"error": "{error}"}}\n'
    return f'{start}"device": {device}, "counter": {counter}, "payload": "{payload.hex()}"}}\n'
