"""Encrypted files, edited by someone who may hold the key, against a reader from docs/formats.md.

Chunks and slabs are made tiny, so that a short input crosses many of their boundaries.
"""

import hmac
import io
import os
import zlib

import atheris
import tinseal
from harness import SECRET, check_form, fuzz
from tinseal import files

HEADER, CHUNK, TAG = 94, 8, 16
SEALED = CHUNK + TAG
files._CHUNK_SIZE, files._SEALED_CHUNK_SIZE, files._SLAB_CHUNKS = CHUNK, SEALED, 3
os.urandom = bytes  # The same salt on every run.

KEYS = [files.Key(scheme, SECRET) for scheme in ("cloc-aes128", "ascon-aead128")]


class Trickle(io.BytesIO):
    """Gives no more than `most` bytes at a time, as a pipe may."""

    def __init__(self, content, most):
        super().__init__(content)
        self.most = most

    def readinto(self, buffer):
        return super().readinto(buffer[: self.most])


def header_and_cipher(key, salt):
    context = b"\x89tinseal\n\x01" + key.scheme.encode().ljust(16, b"\0")
    extracted = hmac.digest(salt, key.secret, "sha256")
    mac_key = hmac.digest(extracted, context + b"\1", "sha256")
    chunk_key = hmac.digest(extracted, mac_key + context + b"\2", "sha256")[:16]
    fields = context + salt + hmac.digest(mac_key, context + salt, "sha256")
    return with_checksum(fields), tinseal.Cipher(key.scheme, chunk_key)


def with_checksum(fields):
    return fields + zlib.crc32(fields).to_bytes(4)


def nonce(cipher, number, is_last):
    return number.to_bytes(cipher.nonce_size - 1) + bytes([is_last])


def chunks_of(sealed):
    return [sealed[start : start + SEALED] for start in range(HEADER, len(sealed), SEALED)]


def by_the_book(key, sealed):
    """The plaintext that may be released, and whether the file is good."""
    header, cipher = header_and_cipher(key, sealed[26:58])
    released, chunks = b"", chunks_of(sealed)
    if sealed[:HEADER] != header or not chunks:
        return released, False
    for number, chunk in enumerate(chunks):
        if number > 0 and len(chunk) == TAG:
            return released, False
        try:
            released += cipher.decrypt(nonce(cipher, number, number == len(chunks) - 1), chunk)
        except tinseal.InvalidTag:
            return released, False
    return released, True


@atheris.instrument_func
def edited(provider, key, sealed):
    take = provider.ConsumeIntInRange
    header, chunks = sealed[:HEADER], chunks_of(sealed)
    at, index = take(0, len(sealed)), take(0, len(chunks))
    match take(0, 5):
        case 0:
            return sealed[:at]
        case 1:
            return sealed[:at] + provider.ConsumeBytes(take(0, 30)) + sealed[at + take(0, 30) :]
        case 2:
            changed = header[: at % 90] + provider.ConsumeBytes(take(1, 16))
            header = with_checksum((changed + header[len(changed) :])[:90])
        case 3:
            chunks[index : index + take(0, 2)] = chunks[take(0, len(chunks)) :][: take(0, 2)]
        case 4:
            header, _ = header_and_cipher(KEYS[take(0, 1)], bytes([take(0, 1)]) * 32)
        case 5:
            _, cipher = header_and_cipher(key, header[26:58])
            chunk = cipher.encrypt(nonce(cipher, index, take(0, 1)), bytes(take(0, CHUNK + 1)))
            chunks[index : index + take(0, len(chunks))] = [chunk]
    return header + b"".join(chunks)


def check_decryption(key, sealed, most):
    released, is_good = io.BytesIO(), True
    try:
        files.decrypt(key, Trickle(sealed, most), released)
    except tinseal.InvalidTag as error:
        is_good = False
        is_intact = with_checksum(sealed[:90]) == sealed[:HEADER]  # No accident blames the key.
        check_form(error, (tinseal.InvalidTag, files.WrongKey)[: 1 + is_intact])
    assert (released.getvalue(), is_good) == by_the_book(key, sealed)


def test_one_input(content):
    provider = atheris.FuzzedDataProvider(content)
    take = provider.ConsumeIntInRange
    key, plaintext, most = KEYS[take(0, 1)], bytes(range(take(0, 100))), 256 - take(0, 255)
    output = io.BytesIO()
    files.encrypt(key, Trickle(plaintext, most), output)
    sealed = output.getvalue()
    assert by_the_book(key, sealed) == (plaintext, True)
    for _ in range(take(0, 3)):
        sealed = edited(provider, key, sealed)
    check_decryption(key, sealed, most)
    check_decryption(key, content, most)


fuzz(test_one_input, [bytes(range(256)), "\x89tinseal\r\n".encode("utf-16")])
