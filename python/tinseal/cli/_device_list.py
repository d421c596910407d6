"""Device ids as users type them, and the lists that `fleet add` reads."""

import csv
import re
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from tinseal.cli._options import STANDARD_STREAM
from tinseal.fleet import _check_name, _formats

_MAX_DEVICES = 100_000
_MAX_SIZE = 16 * 2**20
_ID = re.compile(r"0x[0-9a-f]{1,16}|[0-9]{1,20}", re.IGNORECASE)
_ID_TITLE = re.compile(r"(device[ _-]?)?id|device", re.IGNORECASE)
_NAME_TITLE = re.compile(r"(device[ _-]?)?name", re.IGNORECASE)
_EMPTY = re.compile(r"[\s,;]*|sep=.")  # The last is a spreadsheet's hint.


class _Columns(NamedTuple):
    delimiter: str
    id: int = 0
    name: int = 1
    width: int = 2


def parse_id(text: str) -> int:
    text = text.strip()
    if _ID.fullmatch(text):
        device = int(text, 16 if "x" in text.lower() else 10)
        if device in _formats.IDS:
            return device
    raise ValueError(f"an id is a number from 0 to {_formats.IDS[-1]}, in decimal or as 0x hex")


def read_list(path: str) -> list[tuple[int, str | None]]:
    """Lines of an id and, after a comma, a semicolon or a tab, perhaps a name."""
    is_piped = path == STANDARD_STREAM
    with nullcontext(sys.stdin.buffer) if is_piped else Path(path).open("rb") as file:
        content = file.read(_MAX_SIZE + 1)
    try:
        return _parse(content)
    except ValueError as error:
        raise ValueError(f"{'standard input' if is_piped else path}: {error}") from None


def _parse(content: bytes) -> list[tuple[int, str | None]]:
    if len(content) > _MAX_SIZE:
        raise ValueError(f"a list has at most {_MAX_SIZE // 2**20} MiB; split it")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError("the list is not UTF-8 text; save it as UTF-8")

    devices: dict[int, str | None] = {}
    columns = None
    for number, line in enumerate(text.splitlines(), 1):
        try:
            if _EMPTY.fullmatch(line) or _is_comment(line, columns):
                continue
            if not devices and not columns and (columns := _heading(line)):
                continue
            device, name = _device(line, columns)
            if device in devices:
                raise ValueError(f"device {device} is listed twice")
            if len(devices) == _MAX_DEVICES:
                raise ValueError(f"a list has at most {_MAX_DEVICES:,} devices; split it")
            devices[device] = name
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    if not devices:
        raise ValueError("the list has no device; give a line of 'ID' or 'ID,NAME' for each")
    return list(devices.items())


def _delimiter(line: str) -> str:
    found = re.search(r"[,;\t]", line.strip())
    return found[0] if found else ","


def _fields(line: str, delimiter: str) -> list[str]:
    rows = csv.reader([line.rstrip()], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        fields = [field.strip() for field in next(rows)]
    except csv.Error:
        raise ValueError("a quote is left open or misplaced, or a field is too long") from None
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _is_comment(line: str, columns: _Columns | None) -> bool:
    """A spreadsheet's first column may be headed "#", or have a name such as "#2 pump"."""
    if not line.lstrip().startswith("#"):
        return False
    cells = [cell.strip('" ') for cell in re.split(r"[,;\t]", line)]
    if columns:
        return columns.id == 0 or not any(map(_ID.fullmatch, cells[columns.id :]))
    return cells[0] != "#" or not any(map(_ID_TITLE.fullmatch, cells))


def _heading(line: str) -> _Columns | None:
    """Other columns are passed over only if the heading says which one is the name."""
    delimiter = _delimiter(line)
    titles = _fields(line, delimiter)
    ids = [i for i, title in enumerate(titles) if _ID_TITLE.fullmatch(title)]
    names = [i for i, title in enumerate(titles) if _NAME_TITLE.fullmatch(title)]
    if not ids or _ID.fullmatch(titles[0]):
        return None
    if len(ids) == len(names) == 1:
        return _Columns(delimiter, ids[0], names[0], len(titles))
    if ids[0] > 0 or len(titles) > 2:
        raise ValueError("the heading must have one column 'id' and one column 'name'")
    return _Columns(delimiter)


def _device(line: str, columns: _Columns | None) -> tuple[int, str | None]:
    if not columns or columns == _Columns(columns.delimiter):
        line, columns = line.strip(), _Columns(_delimiter(line))
    fields = dict(enumerate(_fields(line, columns.delimiter)))
    device = parse_id(fields.get(columns.id, ""))
    if len(fields) > columns.width:
        raise ValueError(f"expected at most {columns.width} columns; put a name in quotes")
    return device, _check_name(fields.get(columns.name) or None)
