"""CLOC (Iwata, Minematsu, Guo and Morioka, FSE 2014), figures 1 and 2.

The block size n is a multiple of 4 bytes. `param` is the byte that the CAESAR sets put before the
nonce; the paper's form has none.
"""

from ._notation import BlockCipher, Trace, blocks, check_tag, split_tag, untraced, xor
from ._notation import one_zero_pad as ozp


def _tweak(X: bytes, *outputs: tuple[int, ...]) -> bytes:
    """Each quarter of the result is the XOR of the listed quarters X[1] to X[4]."""
    quarters = blocks(X, len(X) // 4)
    return b"".join(xor(*(quarters[i - 1] for i in output)) for output in outputs)


def f1(X: bytes) -> bytes:
    return _tweak(X, (1, 3), (2, 4), (1, 2, 3), (2, 3, 4))


def f2(X: bytes) -> bytes:
    return _tweak(X, (2,), (3,), (4,), (1, 2))


def g1(X: bytes) -> bytes:
    return _tweak(X, (3,), (4,), (1, 2), (2, 3))


g2 = f2


def h(X: bytes) -> bytes:
    return _tweak(X, (1, 2), (2, 3), (3, 4), (1, 2, 4))


def fix0(X: bytes) -> bytes:
    return bytes([X[0] & 0x7F]) + X[1:]


def fix1(X: bytes) -> bytes:
    return bytes([X[0] | 0x80]) + X[1:]


def _call(E: BlockCipher, X: bytes, name: str, trace: Trace) -> bytes:
    trace(f"E input for {name}", X)
    Y = E.encrypt(X)
    trace(name, Y)
    return Y


def HASH(E: BlockCipher, N: bytes, A: bytes, trace: Trace) -> bytes:
    n = E.block_size
    if not 1 <= len(N) < n:
        raise ValueError(f"CLOC's nonce and parameter byte take 1 to {n - 1} bytes, not {len(N)}")
    A_ = blocks(A, n) or [b""]
    first = ozp(A_[0], n)
    S_H = _call(E, fix0(first), "S_H[1]", trace)
    if first[0] & 0x80:  # as in figure 2; the paper's prose has this test the wrong way round
        S_H = h(S_H)
        trace("h(S_H[1])", S_H)
    for i, A_i in enumerate(A_[1:], 2):
        S_H = _call(E, xor(S_H, ozp(A_i, n)), f"S_H[{i}]", trace)
    trace("ozp(N)", ozp(N, n))
    f = f1 if len(A_[-1]) == n else f2
    V = f(xor(S_H, ozp(N, n)))
    trace("V", V)
    return V


def ENC(E: BlockCipher, V: bytes, M: bytes, trace: Trace) -> bytes:
    C, feedback = bytearray(), V
    for i, M_i in enumerate(blocks(M, E.block_size), 1):
        C_i = xor(M_i, _call(E, feedback, f"S_E[{i}]", trace))
        trace(f"C[{i}]", C_i)
        C += C_i
        feedback = fix1(C_i)
    return bytes(C)


def DEC(E: BlockCipher, V: bytes, C: bytes, trace: Trace) -> bytes:
    M, feedback = bytearray(), V
    for i, C_i in enumerate(blocks(C, E.block_size), 1):
        M_i = xor(C_i, _call(E, feedback, f"S_D[{i}]", trace))
        trace(f"M[{i}]", M_i)
        M += M_i
        feedback = fix1(C_i)
    return bytes(M)


def PRF(E: BlockCipher, V: bytes, C: bytes, tag_size: int, trace: Trace) -> bytes:
    n = E.block_size
    if not 1 <= tag_size <= n:
        raise ValueError(f"CLOC's tag takes 1 to {n} bytes, not {tag_size}")
    C_ = blocks(C, n)
    S_P = _call(E, g2(V) if C else g1(V), "S_P[0]", trace)
    for i, C_i in enumerate(C_, 1):
        X = xor(S_P, ozp(C_i, n))
        if i == len(C_):
            X = f1(X) if len(C_i) == n else f2(X)
        S_P = _call(E, X, f"S_P[{i}]", trace)
    T = S_P[:tag_size]
    trace("T", T)
    return T


def encrypt(
    E: BlockCipher,
    N: bytes,
    A: bytes,
    M: bytes,
    /,
    *,
    tag_size: int,
    param: bytes = b"",
    trace: Trace = untraced,
) -> bytes:
    V = HASH(E, param + N, A, trace)
    C = ENC(E, V, M, trace)
    return C + PRF(E, V, C, tag_size, trace)


def decrypt(
    E: BlockCipher,
    N: bytes,
    A: bytes,
    sealed: bytes,
    /,
    *,
    tag_size: int,
    param: bytes = b"",
    trace: Trace = untraced,
) -> bytes:
    C, T = split_tag(sealed, tag_size)
    V = HASH(E, param + N, A, trace)
    check_tag(T, PRF(E, V, C, tag_size, trace))
    return DEC(E, V, C, trace)
