"""JAMBU v2.1 (Wu and Huang), section 2. The nonce, the tag and each data block are half a block.

The paper writes a state as (X, Y) or (U, V) and gives no byte order. In the designers' code, and
so here, the second half comes first in memory, and the constants go into its first byte.
"""

from ._notation import BlockCipher, Trace, blocks_and_rest, check_tag, split_tag, untraced, xor
from ._notation import one_zero_pad as pad


class _State:
    """S = (U, V) and R, numbered as in the paper."""

    def __init__(self, E: BlockCipher, IV: bytes, trace: Trace) -> None:
        self.E, self.trace, self.n = E, trace, E.block_size // 2
        if len(IV) != self.n:
            raise ValueError(f"JAMBU's nonce takes half a block, {self.n} bytes, not {len(IV)}")
        self.i, self.U, self.V = -1, bytes(self.n), IV
        X, Y = self.encrypt()
        self.advance(U=X, V=xor(Y, self.constant(5)), R=X)

    def constant(self, value: int) -> bytes:
        return value.to_bytes(self.n, "little")

    def encrypt(self) -> tuple[bytes, bytes]:
        """(X, Y) = E_K(S)."""
        block = self.E.encrypt(self.V + self.U)
        self.trace(f"Y[{self.i}] || X[{self.i}]", block)
        return block[self.n :], block[: self.n]

    def advance(self, *, U: bytes, V: bytes, R: bytes) -> None:
        self.i += 1
        self.U, self.V, self.R = U, V, R
        self.trace(f"V[{self.i}] || U[{self.i}]", V + U)
        self.trace(f"R[{self.i}]", R)


def _run(
    E: BlockCipher, IV: bytes, AD: bytes, text: bytes, trace: Trace, *, decrypting: bool
) -> tuple[bytes, bytes]:
    """Returns the other text and the tag."""
    S = _State(E, IV, trace)
    n = S.n

    for i, A_i in enumerate(blocks_and_rest(AD, n)):
        X, Y = S.encrypt()
        trace(f"A[{i}]", pad(A_i, n))
        U = xor(X, pad(A_i, n))
        S.advance(U=U, V=xor(Y, S.R, S.constant(1)), R=xor(S.R, U))

    output = bytearray()
    for i, given in enumerate(blocks_and_rest(text, n)):
        X, Y = S.encrypt()
        V = xor(Y, S.R)
        other = xor(given, V)
        output += other
        P_i, C_i = (other, given) if decrypting else (given, other)
        trace(f"P[{i}]", pad(P_i, n))
        trace(f"C[{i}]", C_i)
        U = xor(X, pad(P_i, n))
        S.advance(U=U, V=V, R=xor(S.R, U))

    X, Y = S.encrypt()
    S.advance(U=X, V=xor(Y, S.R, S.constant(3)), R=xor(S.R, X))
    X, Y = S.encrypt()  # missing from step 5 of section 2.7, but in the designers' code
    T = xor(S.R, X, Y)
    trace("T", T)
    return bytes(output), T


def encrypt(E: BlockCipher, IV: bytes, AD: bytes, P: bytes, /, *, trace: Trace = untraced) -> bytes:
    C, T = _run(E, IV, AD, P, trace, decrypting=False)
    return C + T


def decrypt(
    E: BlockCipher, IV: bytes, AD: bytes, sealed: bytes, /, *, trace: Trace = untraced
) -> bytes:
    C, received = split_tag(sealed, E.block_size // 2)
    P, T = _run(E, IV, AD, C, trace, decrypting=True)
    check_tag(received, T)
    return P
