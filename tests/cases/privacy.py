import re
from collections import Counter

from support import scan
from support.contract import Trial, case


def frequent_word(data):
    words = Counter(
        word for _, text in scan.paragraphs(data) for word in re.findall(r"\b[^\W\d_]{3,}\b", text)
    )
    return next((word for word, _ in words.most_common() if word not in "redacted"), None)


@case("redact")
def redact(driver):
    def check(driver):
        assert [
            (name, text) for name, text in scan.worded(driver.data) if re.search(rf"\b{word}\b", text)
        ] == []

    word = frequent_word(driver.data)
    return word and Trial([{"op": "redact", "find": word, "whole_word": True}], check)


@case("sanitize")
def sanitize(driver):
    def check(driver):
        assert scan.authors(driver.data) == set()

    return Trial([{"op": "sanitize"}], check) if scan.authors(driver.data) else None
