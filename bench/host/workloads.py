"""Lays messages out in memory, and makes timers of the contenders that take them."""

import ctypes
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .contenders import LIBRARY, Contender
from .timing import Timer, require

Sizes = int | tuple[int, int]
"""One size, or the least and the greatest of random ones."""

# tinseal_item, as 64-bit words.
SECRET, KEY, NONCE, AD, AD_SIZE, IN, IN_SIZE, OUT, RESULT = range(9)


@dataclass(frozen=True)
class Shape:
    count: int
    size: Sizes
    ad_size: Sizes = 0
    key_each: bool = False
    middle_size: int = 0  # if not zero, the size of the one message in the middle


class _Workload(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_char_p) for name in ("algorithm", "backend")),
        *((name, ctypes.c_size_t) for name in ("key_size", "nonce_size", "tag_size", "items")),
        ("count", ctypes.c_size_t),
        *((name, ctypes.c_bool) for name in ("decrypt", "key_each")),
    )


class _Strings:
    """Random byte strings, back to back from the start of a cache line."""

    def __init__(self, rng: np.random.Generator, sizes: NDArray[np.int64]) -> None:
        self.sizes = sizes
        self.memory = rng.integers(0, 256, int(sizes.sum()) + 64, dtype=np.uint8)
        self.addresses = np.cumsum(sizes) - sizes + (self.memory.ctypes.data + 63) // 64 * 64

    def __getitem__(self, index: int) -> bytes:
        return ctypes.string_at(int(self.addresses[index]), int(self.sizes[index]))


class _Messages:
    def __init__(self, who: Contender, shape: Shape) -> None:
        rng = np.random.default_rng(0)

        def draw(sizes: Sizes) -> NDArray[np.int64]:
            least, greatest = (sizes, sizes) if isinstance(sizes, int) else sizes
            return rng.integers(least, greatest + 1, shape.count)

        sizes, ad_sizes = draw(shape.size), draw(shape.ad_size)
        if shape.middle_size:
            sizes[shape.count // 2] = shape.middle_size
        self.who, self.shape = who, shape
        self.keys, self.nonces, self.ad, self.plain, self.sealed = (
            _Strings(rng, s)
            for s in (
                draw(who.key_size),
                draw(who.nonce_size),
                ad_sizes,
                sizes,
                sizes + who.tag_size,
            )
        )
        if not shape.key_each:
            self.keys.addresses[:] = self.keys.addresses[0]
        self.items = np.zeros((shape.count, RESULT + 1), np.int64)
        self.items[:, SECRET], self.items[:, NONCE] = self.keys.addresses, self.nonces.addresses
        self.items[:, AD], self.items[:, AD_SIZE] = self.ad.addresses, ad_sizes
        self.direct(decrypt=False)

    def direct(self, *, decrypt: bool) -> None:
        source, target = (self.sealed, self.plain) if decrypt else (self.plain, self.sealed)
        self.items[:, IN], self.items[:, IN_SIZE] = source.addresses, source.sizes
        self.items[:, OUT] = target.addresses
        who = self.who
        self.workload = _Workload(
            who.algorithm.encode(),
            who.backend.encode() if who.backend else None,
            *(who.key_size, who.nonce_size, who.tag_size),
            *(self.items.ctypes.data, self.shape.count, decrypt, self.shape.key_each),
        )

    def time(self, passes: int) -> float:
        function = getattr(LIBRARY, self.who.function)
        function.restype = ctypes.c_double
        elapsed: float = function(ctypes.byref(self.workload), ctypes.c_size_t(passes))
        require(elapsed >= 0, self.who.label)
        return elapsed / passes / self.shape.count


def timer(who: Contender, shape: Shape, *, decrypt: bool = False) -> Timer:
    """Checks a spread of the sealed messages and, for decryption, all of the opened ones."""
    m = _Messages(who, shape)
    m.time(1)
    for i in np.linspace(
        0, shape.count - 1, min(shape.count, 2 if m.plain.sizes[0] > 4096 else 5), dtype=int
    ):
        require(m.sealed[i] == who.oracle(m.keys[i], m.nonces[i], m.plain[i], m.ad[i]), who.label)
    if decrypt:
        expected = m.plain.memory.copy()
        ctypes.memset(int(m.plain.addresses[0]), 0, int(m.plain.sizes.sum()))
        m.direct(decrypt=True)
        m.time(1)
        require(np.array_equal(m.plain.memory, expected), who.label)
    return m.time
