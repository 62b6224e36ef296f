"""Whether a new topic's name is only another way to write one that exists."""

import re
import unicodedata

from rapidfuzz.distance import OSA

_SEPARATORS = re.compile(r"[\s_./:,·・\-\u2010-\u2015]+")
_ACCENTS = re.compile("[\u0300-\u036f]")  # not the marks that are letters' equals in other scripts
_NUMBER = re.compile(r"\d+|\b(?:i{1,3}|iv|vi{0,3}|ix|x)\b")
_PLURALS = (("ies", "y"), ("ves", "f"), ("ves", "fe"), ("es", "is"), ("es", ""), ("s", ""))


def is_near_miss(first: str, second: str) -> bool:
    ours, theirs = _words(first), _words(second)
    if "".join(ours) == "".join(theirs) and _digits(ours) == _digits(theirs):
        return True
    if _NUMBER.findall(" ".join(ours)) != _NUMBER.findall(" ".join(theirs)):
        return False
    # A long word in common does not make `qa-tools` a slip for `db-tools`.
    one, other = "".join(w for w in ours if w not in theirs), "".join(w for w in theirs if w not in ours)
    if _singulars(one) & _singulars(other) or _singulars("".join(ours)) & _singulars("".join(theirs)):
        return True
    return _is_typo(one, other, shares_a_word=bool(set(ours) & set(theirs)))


def _words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", name.casefold())))
    return [word for word in _SEPARATORS.split(plain) if word]


def _digits(words: list[str]) -> list[str]:
    return re.findall(r"\d+", " ".join(words))


def _singulars(word: str) -> set[str]:
    stems = {word.removesuffix(ending) + singular for ending, singular in _PLURALS if word.endswith(ending)}
    return {stem for stem in (word, *stems) if len(stem) > 1}


def _is_typo(one: str, other: str, shares_a_word: bool) -> bool:
    shorter, longer = sorted((len(one), len(other)))
    slips = OSA.distance(one, other, score_cutoff=2)
    if not shorter or slips > 2:
        return False
    if any(unicodedata.east_asian_width(character) == "W" for character in one):  # one of these can be a word
        return slips == 1 and longer >= 5
    if longer >= 5:
        return slips <= (2 if longer >= 6 else 1)
    is_swap = sorted(one) == sorted(other)
    return (
        slips == 1
        and (longer == 4 or (longer == 3 and shares_a_word))
        and (is_swap or (shorter < longer and shares_a_word))
    )
