"""Characters that a typist cannot tell apart. Folding keeps the length, so offsets hold."""

KINDS = {
    "'": "\u2018\u2019\u201a\u201b\u02bc\u2032",
    '"': "\u201c\u201d\u201e\u201f\u2033",
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212",
    " ": "\u00a0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000",
}
_PAIRS = [(fancy, plain) for plain, kinds in KINDS.items() for fancy in kinds]


def fold(text: str) -> str:
    if not text.isascii():
        for fancy, plain in _PAIRS:  # Far quicker than `translate`, which looks up every character.
            if fancy in text:
                text = text.replace(fancy, plain)
    return text
