"""Project Wycheproof's JSON for AEAD algorithms."""

import json
from typing import Any

from ._case import Case

SCHEME_OF_ALGORITHM = {"AES-CCM": "ccm-aes128", "ASCON-AEAD128": "ascon-aead128"}

# An "acceptable" case has right values and doubtful sizes, so it must pass if it runs at all.
_VALID = {"valid": True, "acceptable": True, "invalid": False}


def parse_wycheproof(text: str) -> tuple[str, list[Case]]:
    """Returns Wycheproof's name for the algorithm, and the cases."""
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise ValueError("not Wycheproof JSON: it is nested too deeply") from None
    algorithm = _member(document, "algorithm", str)
    return algorithm.upper(), [
        _case(test, _member(group, "tagSize", int))
        for group in _member(document, "testGroups", list)
        for test in _member(group, "tests", list)
    ]


def _member(parent: object, name: str, kind: type) -> Any:
    value = parent.get(name) if isinstance(parent, dict) else None
    if not isinstance(value, kind):
        raise ValueError(f'not Wycheproof JSON for an AEAD: "{name}" is missing or of another type')
    return value


def _case(test: object, tag_bits: int) -> Case:
    number, result = _member(test, "tcId", int), _member(test, "result", str)
    if isinstance(number, bool) or not 0 <= number < 10**18:
        raise ValueError('"tcId" must be a count of up to 18 digits')
    if result not in _VALID:
        raise ValueError(f'case {number}: "result" must be valid, acceptable or invalid')
    if tag_bits % 8 or not 0 <= tag_bits < 2**16:
        raise ValueError(f'case {number}: "tagSize" must be whole bytes, counted in bits')

    def field(name: str) -> bytes:
        digits = _member(test, name, str)
        try:
            return bytes.fromhex(digits)
        except ValueError:
            raise ValueError(f'case {number}: "{name}" must be pairs of hex digits') from None

    key, iv, msg, aad, ct, tag = map(field, ("key", "iv", "msg", "aad", "ct", "tag"))
    return Case(number, key, iv, msg, aad, ct + tag, tag_bits // 8, _VALID[result])
