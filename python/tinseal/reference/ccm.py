"""CCM (NIST SP 800-38C), with the formatting of its appendix A. Blocks have 16 bytes."""

from ._notation import BlockCipher, Trace, blocks, check_tag, split_tag, untraced, xor


def _check(E: BlockCipher, N: bytes, p: int, t: int) -> None:
    if E.block_size != 16:
        raise ValueError(f"CCM takes blocks of 16 bytes, not {E.block_size}")
    if len(N) not in range(7, 14) or t not in range(4, 17, 2):
        raise ValueError("CCM takes a nonce of 7 to 13 bytes and a tag of 4, 6, ... or 16")
    longest = 256 ** (15 - len(N)) - 1
    if p > longest:
        raise ValueError(f"with a {len(N)}-byte nonce, CCM takes at most {longest} bytes, not {p}")


def _zero_pad(X: bytes) -> bytes:
    return X + bytes(-len(X) % 16)


def _encode_length(a: int) -> bytes:
    if a < 2**16 - 2**8:
        return a.to_bytes(2)
    return b"\xff\xfe" + a.to_bytes(4) if a < 2**32 else b"\xff\xff" + a.to_bytes(8)


def _format(N: bytes, A: bytes, P: bytes, t: int) -> list[bytes]:
    q = 15 - len(N)
    flags = bool(A) << 6 | (t - 2) // 2 << 3 | (q - 1)
    B_0 = bytes([flags]) + N + len(P).to_bytes(q)
    encoded_A = _encode_length(len(A)) + A if A else b""
    return blocks(B_0 + _zero_pad(encoded_A) + _zero_pad(P), 16)


def _keystream(E: BlockCipher, N: bytes, j: int, trace: Trace) -> bytes:
    q = 15 - len(N)
    Ctr = bytes([q - 1]) + N + j.to_bytes(q)
    S = E.encrypt(Ctr)
    trace(f"Ctr[{j}]", Ctr)
    trace(f"S[{j}]", S)
    return S


def _counter_mode(E: BlockCipher, N: bytes, text: bytes, trace: Trace) -> bytes:
    return b"".join(xor(X, _keystream(E, N, j, trace)) for j, X in enumerate(blocks(text, 16), 1))


def _tag(E: BlockCipher, N: bytes, A: bytes, P: bytes, t: int, trace: Trace) -> bytes:
    Y = bytes(16)
    for i, B in enumerate(_format(N, A, P, t)):
        Y = E.encrypt(xor(B, Y))
        trace(f"B[{i}]", B)
        trace(f"Y[{i}]", Y)
    T = Y[:t]
    trace("T", T)
    sent = xor(T, _keystream(E, N, 0, trace))
    trace("T ^ S[0]", sent)
    return sent


def encrypt(
    E: BlockCipher, N: bytes, A: bytes, P: bytes, /, *, tag_size: int, trace: Trace = untraced
) -> bytes:
    _check(E, N, len(P), tag_size)
    tag = _tag(E, N, A, P, tag_size, trace)
    return _counter_mode(E, N, P, trace) + tag


def decrypt(
    E: BlockCipher, N: bytes, A: bytes, sealed: bytes, /, *, tag_size: int, trace: Trace = untraced
) -> bytes:
    _check(E, N, len(sealed) - tag_size, tag_size)
    C, received = split_tag(sealed, tag_size)
    P = _counter_mode(E, N, C, trace)
    check_tag(received, _tag(E, N, A, P, tag_size, trace))
    return P
