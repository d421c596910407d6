import json
import signal
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from tinseal._output import create_secret, refuse_same_file, sync_folder
from tinseal.cli import _lines
from tinseal.cli._device_list import parse_id, read_list
from tinseal.cli._options import FILE, STANDARD_STREAM
from tinseal.fleet import Fleet, _database, _formats

_MAX_PAGE_SIZE = 2**20
_INTERRUPTS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _parsed(parse: Callable[[str], object]) -> Callable[[Any, Any, str | None], object]:
    def callback(ctx: click.Context, param: click.Parameter, text: str | None) -> object:
        try:
            return None if text is None else parse(text)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return callback


def _parse_ids(text: str) -> range:
    first, dash, last = text.partition("-")
    if not dash:
        raise ValueError("expected the first and last ids, such as 0-999999")
    return range(parse_id(first), parse_id(last) + 1)


_fleet_argument = click.argument("path", type=FILE, metavar="FLEET")
_id_argument = click.argument("device", metavar="ID", callback=_parsed(parse_id))
_max_frames_option = click.option(
    "--max-frames",
    type=click.IntRange(1, _formats.MAX_COUNTER),
    metavar="N",
    help="The key's usage limit: the device stops sealing at this counter.",
)
_page_size_option = click.option(
    "--page-size",
    type=click.IntRange(_formats.RECORD_SIZE, _MAX_PAGE_SIZE),
    default=_formats.RECORD_SIZE,
    metavar="BYTES",
    help="For flash: pad the image to two pages of this size.",
)


@contextmanager
def _database_errors(path: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        name = Path(path) / _database.DATABASE_FILE
        if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT:
            raise ValueError(f"{name}: {error}; restore it from a backup") from None
        raise ValueError(f"{name}: {error}; put that right and try again") from None


@contextmanager
def _fleet_at(path: str) -> Iterator[Fleet]:
    for name in (_database.KEY_FILE, _database.DATABASE_FILE):
        refuse_same_file(1, Path(path) / name, f"the fleet's {name}")
    with _database_errors(path), Fleet(path) as opened:
        yield opened


@contextmanager
def _on_interrupt(handler: Callable[[int, object], None]) -> Iterator[None]:
    """Handle the signals that would otherwise raise KeyboardInterrupt."""
    with ExitStack() as restore:
        for number in _INTERRUPTS:
            if signal.getsignal(number) is signal.default_int_handler:
                restore.callback(signal.signal, number, signal.default_int_handler)
                signal.signal(number, handler)
        yield


@contextmanager
def _first_interrupt_deferred() -> Iterator[None]:
    """A second one acts at once, since the block may be stuck on a lock or a full pipe."""
    is_pending = False

    def defer(number: int, frame: object) -> None:
        nonlocal is_pending
        if is_pending:
            raise KeyboardInterrupt
        is_pending = True

    with _on_interrupt(defer):
        yield
    if is_pending:
        raise KeyboardInterrupt


@contextmanager
def _image_store(
    paths: Sequence[str | Path], page_size: int
) -> Iterator[Callable[[list[bytes]], None]]:
    """Writes images, and removes them again if their enrolment is not committed."""

    def store(images: list[bytes]) -> None:
        for path, image in zip(paths, images, strict=True):
            write(path, image)
        # Only the commit is left. An interrupt now would remove the images of enrolled devices.
        click.get_current_context().with_resource(_on_interrupt(lambda number, frame: None))

    def write(path: str | Path, image: bytes) -> None:
        if path == STANDARD_STREAM:
            raise click.UsageError("an image holds keys and goes only to a file, so name one")
        page = image[: _formats.RECORD_SIZE].ljust(page_size, b"\xff")
        try:
            create_secret(path, 2 * page)
        except FileExistsError:
            raise ValueError(f"{path} exists, and is left as it is; choose another name") from None
        undo.callback(Path(path).unlink, missing_ok=True)

    with ExitStack() as undo:
        yield store
        undo.pop_all()


@contextmanager
def _image_folder(folder: Path) -> Iterator[None]:
    if folder.is_dir():
        yield
        return
    folder.mkdir(mode=0o700)
    try:
        sync_folder(folder.parent)
        yield
    except BaseException:
        with suppress(OSError):
            folder.rmdir()
        raise


@click.group()
def fleet() -> None:
    """The gateway: enrol devices, open their frames, and seal frames for them.

    FLEET is a folder with a master key and a database. ID is decimal, or hex after 0x.
    """


@fleet.command()
@_fleet_argument
@click.option(
    "--scheme",
    metavar="NAME",
    default=_formats.SCHEMES[0],
    show_default=True,
    help=f"Or {' or '.join(_formats.SCHEMES[1:])}.",
)
@click.option(
    "--ids",
    metavar="FIRST-LAST",
    callback=_parsed(_parse_ids),
    help="Take only these ids, as one part of a larger fleet.",
)
def init(path: str, scheme: str, ids: range | None) -> None:
    """Make a fleet: a master key and a register of devices."""
    try:
        with _database_errors(path):
            Fleet.create(path, scheme.lower(), ids=_formats.IDS if ids is None else ids).close()
    except FileExistsError:
        raise ValueError(f"{path} exists, and is left as it is; choose another name") from None


@fleet.command()
@_fleet_argument
@click.argument("device", metavar="[ID]", required=False, callback=_parsed(parse_id))
@click.option(
    "-o",
    "--output",
    type=FILE,
    metavar="DEVICE",
    required=True,
    help="The image to make. With --list, a folder that gets an ID.img for each device.",
)
@click.option("--name", metavar="NAME", help="Such as a DevEUI or a serial number.")
@click.option(
    "--list", "source", type=FILE, metavar="FILE", help="Add the devices of these 'ID,NAME' lines."
)
@_max_frames_option
@_page_size_option
def add(
    path: str,
    device: int | None,
    output: str,
    name: str | None,
    source: str | None,
    max_frames: int | None,
    page_size: int,
) -> None:
    """Enrol a device, or a list of them, and make its storage image.

    An image holds the device's keys and counters. Program it into one device, once, and delete it.
    A running 'fleet open' waits until every image is written, so add a long list in parts.
    """
    if (device is None) == (source is None):
        raise click.UsageError("give either an ID or --list")
    if source is not None and name is not None:
        raise click.UsageError("with --list, names go in the list")
    if source is not None and output == STANDARD_STREAM:
        raise click.UsageError("images hold keys and go only to a folder, so name one")

    with _fleet_at(path) as opened, ExitStack() as stack:
        if device is None:
            devices = read_list(str(source))
            files: list[str | Path] = [Path(output) / f"{number}.img" for number, _ in devices]
            stack.enter_context(_image_folder(Path(output)))
        else:
            devices, files = [(device, name)], [output]
        store = stack.enter_context(_image_store(files, page_size))
        opened.add_many(devices, max_frames=max_frames, store=store)


@fleet.command()
@_fleet_argument
@_id_argument
@click.option(
    "-o", "--output", type=FILE, metavar="DEVICE", required=True, help="The image to make."
)
@_max_frames_option
@_page_size_option
def rekey(path: str, device: int, output: str, max_frames: int | None, page_size: int) -> None:
    """Make a new image for a device.

    The old key holds until the new one is heard. If it may have leaked, revoke the device first.
    The device keeps its --max-frames, unless you give another.
    """
    with _fleet_at(path) as opened, _image_store([output], page_size) as store:
        opened.rekey(device, max_frames=max_frames, store=lambda image: store([image]))


@fleet.command()
@_fleet_argument
@_id_argument
def revoke(path: str, device: int) -> None:
    """Refuse a device's frames from now on. 'rekey' brings it back with new keys."""
    with _fleet_at(path) as opened:
        opened.revoke(device)


@fleet.command("list")
@_fleet_argument
def list_(path: str) -> None:
    """Write a JSON line for each device: its id, name, state, last counter and limit."""
    with _fleet_at(path) as opened:
        output = _lines.standard_output()
        for device in opened.devices():
            members = device._asdict()
            line = json.dumps({"device": members.pop("id"), **members})
            output.write(f"{line}\n".encode())


@fleet.command("open")
@_fleet_argument
@_lines.ad_option
def open_(path: str, associated_data: bytes) -> None:
    """Open uplinks: a hex frame on each line in, a JSON line for each out.

    Text before a tab comes out as "label". A frame that is refused gives "error", and the command
    goes on. No frame is delivered twice, but a crash can drop those in flight: up to 4,096
    that are recorded as delivered, out of about 1 MiB of input that has been read.
    """
    with _fleet_at(path) as opened:
        output = _lines.standard_output()
        for lines in _lines.frame_batches():
            frames = [line.data or b"" for line in lines]
            labels = [line.label for line in lines]
            with _first_interrupt_deferred():
                results = opened.open(
                    frames, [associated_data] * len(lines) if associated_data else None
                )
                output.write("".join(map(_lines.result_line, labels, results)).encode())


@fleet.command()
@_fleet_argument
@_id_argument
@_lines.ad_option
def seal(path: str, device: int, associated_data: bytes) -> None:
    """Seal downlinks for a device: a hex payload on each line in, a hex frame on each line out.

    Their counters come from this machine's clock, which must be right.
    """
    with _fleet_at(path) as opened:
        output = _lines.standard_output()
        for labels, payloads in _lines.payload_batches():
            for label, payload in zip(labels, payloads, strict=True):
                output.write(
                    _lines.frame_line(label, opened.seal(device, payload, associated_data))
                )
