"""Rewrites the tables of docs/schemes.md from the library's own table of schemes."""

import itertools
from collections.abc import Callable, Iterator

import pages
import tinseal
from tinseal.cli.schemes import _sizes


def _amount(size: int) -> str:
    """Large limits are powers of two, or one less."""
    if size > 2**10:
        for offset, suffix in ((0, ""), (1, " - 1")):
            if (size + offset).bit_count() == 1:
                return f"2^{(size + offset).bit_length() - 1}{suffix}"
    return str(size)


def _merged(facts: Callable[[tinseal.Scheme], tuple[str, ...]]) -> Iterator[list[str]]:
    """One row for each run of schemes that have the same facts."""
    for cells, run in itertools.groupby(tinseal.schemes(), facts):
        yield [", ".join(f"`{scheme.name}`" for scheme in run), *cells]


def _overview(scheme: tinseal.Scheme) -> list[str]:
    family = "standards" if scheme.standing == "standard" else scheme.name.partition("-")[0]
    return [
        f"[`{scheme.name}`](schemes/{family}.md)",
        str(scheme.key_size),
        _sizes(scheme.nonce_size, scheme.nonce_sizes),
        _sizes(scheme.tag_size, scheme.tag_sizes),
        scheme.standing,
        scheme.caveat,
    ]


def _limits(scheme: tinseal.Scheme) -> tuple[str, ...]:
    sizes = scheme.max_message_size, scheme.max_associated_data_size, scheme.max_bytes_per_key
    return tuple(map(_amount, sizes))


def sections() -> dict[str, str]:
    tables = {
        "sizes": ("Key, Nonce, Tag, Standing, Caveat", map(_overview, tinseal.schemes())),
        "limits": ("Message, Associated data, Per key", _merged(_limits)),
        "nonce-reuse": ("Cost", _merged(lambda scheme: (scheme.nonce_reuse,))),
    }
    return {
        name: pages.table(heads := ["Scheme", *columns.split(", ")], rows, texts=len(heads))
        for name, (columns, rows) in tables.items()
    }


if __name__ == "__main__":
    pages.rewrite("scheme-table", sections())
