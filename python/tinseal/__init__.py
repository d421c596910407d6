"""Authenticated encryption for short messages.

`Cipher` holds a key. `encrypt_many` and `encrypt_packed` run many messages side by side, and
`tinseal.files` encrypts files. `Fleet` is the gateway of a link, which looks after its own nonces.
Otherwise, never use a nonce twice under one key.
"""

from typing import TYPE_CHECKING

from ._errors import InvalidTag
from ._native import (
    Cipher,
    Encryptor,
    Scheme,
    UnverifiedDecryptor,
    __version__,
    backends,
    cs_pad,
    cs_unpad,
    decrypt_many,
    decrypt_packed,
    encrypt_many,
    encrypt_packed,
    scheme,
    schemes,
)

if TYPE_CHECKING:
    from .fleet import Fleet
else:

    def __getattr__(name: str) -> object:
        # Only their users wait for sqlite3 and cryptography to load.
        if name == "Fleet":
            from .fleet import Fleet

            return Fleet
        if name in ("files", "fleet", "reference", "vectors"):
            __import__(f"{__name__}.{name}")  # import_module would hide it from -X importtime.
            return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Cipher",
    "Encryptor",
    "Fleet",
    "InvalidTag",
    "Scheme",
    "UnverifiedDecryptor",
    "__version__",
    "backends",
    "cs_pad",
    "cs_unpad",
    "decrypt_many",
    "decrypt_packed",
    "encrypt_many",
    "encrypt_packed",
    "scheme",
    "schemes",
]
