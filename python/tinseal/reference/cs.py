"""Cipher-State mode (Anderson, Beaver, Draelos, Schroeppel and Torgerson), section 1.1.

K is the key of E, which the mode also uses directly. Where it stands for a block we take its first
block; the submission considers only keys of exactly one.
"""

import hashlib

from .._errors import InvalidTag
from ._notation import TappedCipher, Trace, blocks, check_tag, split_tag, untraced, xor

# Table 1: for each block size in bits, the terms of p(x) below the leading one.
POLYNOMIALS = {
    64: 0x1B,
    96: 0xDD,
    128: 0x87,
    160: 0x2D,
    192: 0x15D,
    224: 0x1B5,
    256: 0x425,
    320: 0x1B,
    384: 0x45D,
    512: 0x125,
    768: 0x21A9,
    1024: 0x3A3,
}


def times_x(V: bytes) -> bytes:
    """V * x (mod p(x)), with the block read as a big-endian number."""
    d = 8 * len(V)
    product = int.from_bytes(V) << 1
    if product >> d:
        product ^= 1 << d | POLYNOMIALS[d]
    return product.to_bytes(len(V))


def _first_mask(E: TappedCipher, K: bytes, IV: bytes) -> bytes:
    d = E.block_size
    if 8 * d not in POLYNOMIALS:
        raise ValueError(f"CS has no polynomial for blocks of {d} bytes")
    if len(IV) != d or len(K) < d:
        raise ValueError(f"CS takes an IV of one block, {d} bytes, and a key of at least one")
    R = xor(E.encrypt(xor(IV, K)), K)
    return R if any(R) else K[:d]


def _run(
    E: TappedCipher, K: bytes, IV: bytes, text: bytes, sha1: bool, trace: Trace, *, decrypting: bool
) -> tuple[bytes, bytes]:
    """Returns the other text and AUTH."""
    A, R = bytes(E.block_size), _first_mask(E, K, IV)
    trace("R[1]", R)
    cipher = E.decrypt_tapped if decrypting else E.encrypt_tapped
    source, result, call = ("c", "m", "D") if decrypting else ("m", "c", "E")

    output = bytearray()
    for i, given in enumerate(blocks(text, E.block_size), 1):
        masked = xor(given, R)
        Y, t = cipher(masked)
        A = xor(times_x(A), t)
        other = xor(Y, R)
        output += other
        R = times_x(R)
        trace(f"{source}[{i}] ^ R[{i}]", masked)
        trace(f"t[{i}]", t)
        trace(f"A[{i}]", A)
        trace(f"{call}({source}[{i}] ^ R[{i}])", Y)
        trace(f"{result}[{i}]", other)
        trace(f"R[{i + 1}]", R)

    if sha1:
        AUTH = hashlib.sha1(K + A + R).digest()
    else:
        Y = E.encrypt(xor(A, R))
        trace("A ^ R", xor(A, R))
        trace("E(A ^ R)", Y)
        AUTH = xor(Y, A)
    trace("AUTH", AUTH)
    return bytes(output), AUTH


def encrypt(
    E: TappedCipher,
    K: bytes,
    IV: bytes,
    M: bytes,
    /,
    *,
    sha1: bool = False,
    trace: Trace = untraced,
) -> bytes:
    # The empty message's tag would be E(R), which gives R away under a repeated IV.
    if not M or len(M) % E.block_size:
        raise ValueError(
            f"CS takes one or more whole {E.block_size}-byte blocks, not {len(M)} bytes; pad first"
        )
    C, AUTH = _run(E, K, IV, M, sha1, trace, decrypting=False)
    return C + AUTH


def decrypt(
    E: TappedCipher,
    K: bytes,
    IV: bytes,
    sealed: bytes,
    /,
    *,
    sha1: bool = False,
    trace: Trace = untraced,
) -> bytes:
    C, received = split_tag(sealed, 20 if sha1 else E.block_size)
    if not C or len(C) % E.block_size:
        raise InvalidTag
    M, AUTH = _run(E, K, IV, C, sha1, trace, decrypting=True)
    check_tag(received, AUTH)
    return M
