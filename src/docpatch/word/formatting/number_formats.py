"""Writes a number as a list label, page number or sequence field shows it (ECMA-376, 17.18.59)."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from string import ascii_lowercase
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_LARGEST = 32767
_ROMAN = {
    1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl", 10: "x", 9: "ix",
    5: "v", 4: "iv", 1: "i",
}  # fmt: skip
_HEBREW = dict(
    zip((400, 300, 200, *range(100, 10, -10), *range(10, 0, -1)), "תשרקצפעסנמלכיטחזוהדגבא", strict=True)
)
_CHINESE = "〇一二三四五六七八九"
_RUSSIAN = "абвгдежзиклмнопрстуфхцчшщыэюя"

# After the last letter comes the first one twice.
_ALPHABETS = {
    "lowerLetter": ascii_lowercase,
    "upperLetter": ascii_lowercase.upper(),
    "russianLower": _RUSSIAN,
    "russianUpper": _RUSSIAN.upper(),
    "chicago": "*†‡§",
    "arabicAlpha": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "arabicAbjad": "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
    "hebrew2": "אבגדהוזחטיכלמנסעפצקרשת",
    "hindiVowels": "".join(map(chr, range(0x915, 0x93A))),  # Word has these two names the wrong way round.
    "hindiConsonants": "".join(map(chr, range(0x905, 0x915))),
    "α": "αβγδεζηθικλμνξοπρστυφχψω",
    "Α": "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
    "а": _RUSSIAN,
    "А": _RUSSIAN.upper(),
    "thaiLetters": "กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ",
}
# After the last sign the series starts again.
_CYCLES = {
    "aiueo": "ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜｦﾝ",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホ"
    "マミムメモヤユヨラリルレロワヲン",
    "iroha": "ｲﾛﾊﾆﾎﾍﾄﾁﾘﾇﾙｦﾜｶﾖﾀﾚｿﾂﾈﾅﾗﾑｳヰﾉｵｸﾔﾏｹﾌｺｴﾃｱｻｷﾕﾒﾐｼヱﾋﾓｾｽﾝ",
    "irohaFullWidth": "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマ"
    "ケフコエテアサキユメミシヱヒモセスン",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
}
# After the last sign come plain digits.
_SIGNS = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    **{
        name: "".join(chr(first + n) for n in range(count))
        for name, first, count in (
            ("decimalEnclosedCircle", 0x2460, 20),
            ("decimalEnclosedCircleChinese", 0x2460, 10),
            ("decimalEnclosedParen", 0x2474, 20),
            ("decimalEnclosedFullstop", 0x2488, 20),
            ("ideographEnclosedCircle", 0x3220, 10),
        )
    },
}
_DIGITS = {
    **dict.fromkeys(("ideographDigital", "japaneseDigitalTenThousand", "taiwaneseDigital"), _CHINESE),
    "koreanDigital2": "零" + _CHINESE[1:],
    "koreanDigital": "영일이삼사오육칠팔구",
    **{
        name: "".join(chr(zero + n) for n in range(10))
        for name, zero in (
            ("decimalFullWidth", 0xFF10),
            ("decimalFullWidth2", 0xFF10),
            ("thaiNumbers", 0xE50),
            ("hindiNumbers", 0x966),
        )
    },
}


def formatted(number: int, format_: str, language: Callable[[], str] = lambda: "en") -> str:
    """`format_` is a value of `w:numFmt`. One that is not known gives plain digits.

    `language` gives that of the text, which only numbers in words need.
    """
    if format_ == "none":
        return ""
    if format_ in _DIGITS:
        return str(number).translate(str.maketrans("0123456789", _DIGITS[format_]))
    if format_ == "decimalZero":
        return f"{number:02}"
    if format_.startswith("0"):  # A custom format such as "001, 002, 003, ...".
        return str(number).zfill(len(format_.partition(",")[0]))
    if not 0 < number <= _LARGEST:
        return str(number)
    if spell := _IN_THE_TEXTS_LANGUAGE.get(format_):
        words = spell(number, language()) or str(number)
        return words[:1].upper() + words[1:]
    if letters := _ALPHABETS.get(format_.partition(",")[0]):  # A custom format lists its first signs.
        return letters[(number - 1) % len(letters)] * ((number - 1) // len(letters) % 30 + 1)
    if signs := _CYCLES.get(format_):
        return signs[(number - 1) % len(signs)]
    return _SIGNS.get(format_, "")[number - 1 : number] or _SPELLINGS.get(format_, str)(number)


def _additive(number: int, values: dict[int, str]) -> str:
    signs = ""
    for value, sign in values.items():
        count, number = divmod(number, value)
        signs += sign * count
    return signs


@cache
def _speller(language: str) -> "RbnfEngine":
    """For a language that it does not know, the English one."""
    from unicode_rbnf import RbnfEngine

    names = (language.replace("-", "_"), language.partition("-")[0].replace("nb", "no"), "en")
    return RbnfEngine.for_language(
        next(name for name in names if name in RbnfEngine.get_supported_languages())
    )


def _words(number: int, language: str, rules: str = "numbering") -> str:
    """By a language's rules in the Unicode CLDR. Nothing if it has none that serve."""
    from unicode_rbnf.engine import RbnfError

    speller = _speller(language)
    for name in (f"spellout-{rules}{gender}" for gender in ("-reale", "-masculine", "-common", "")):
        if name in speller.rulesets:
            with suppress(RbnfError):
                return re.sub("[\xad\u200b]", "", speller.format_number(number, ruleset_names=[name]).text)
    return ""


def _ordinal(number: int, language: str) -> str:
    last = 0 if 10 <= number % 100 < 20 else number % 10
    english = {1: "st", 2: "nd", 3: "rd"}.get(last, "th")
    suffixes = {
        "en": english, "x": english, "fr": "er" if number == 1 else "e", "sv": ":a" if last in (1, 2) else ":e",
        "es": "º", "it": "º", "pt": "º", "nl": "e", "ru": "-й",
    }  # fmt: skip
    return str(number) + suffixes.get(language.partition("-")[0], ".")


def counted(number: int, digits: str, units: str, *, zeros: bool = True, ones: bool = True) -> str:
    """By place value, as in 一百〇五. `units` are the signs for 10, 100, 1,000, 10,000 and perhaps 100,000,000.

    `zeros` says whether a gap is written, and `ones` whether a 1 is written before the first three units.
    """
    write = partial(counted, digits=digits, units=units, zeros=zeros, ones=ones)
    for size, unit in reversed(list(zip((10, 100, 1000, 10**4, 10**8), units, strict=False))):
        if number >= size:
            high, low = divmod(number, size)
            head = "" if high == 1 and size < 10**4 and not ones else write(high)
            gap = digits[0] if zeros and 0 < low < size // 10 else ""
            return head + unit + gap + (write(low) if low else "")
    return digits[number]


def _chinese(number: int) -> str:
    return counted(number, _CHINESE, "十百千万", ones=number >= 20)


def _korean(number: int) -> str:
    """In native words, which end at 99."""
    tens, ones = " 열 스물 서른 마흔 쉰 예순 일흔 여든 아흔", " 하나 둘 셋 넷 다섯 여섯 일곱 여덟 아홉"
    return tens.split(" ")[number // 10] + ones.split(" ")[number % 10] if number < 100 else str(number)


_IN_THE_TEXTS_LANGUAGE: dict[str, Callable[[int, str], str]] = {
    "ordinal": _ordinal,
    "cardinalText": _words,
    "ordinalText": lambda number, language: _words(number, language, "ordinal") or _ordinal(number, language),
    "dollarText": lambda number, language: f"{_words(number, language)} and 00/100",
}
_SPELLINGS: dict[str, Callable[[int], str]] = {
    "lowerRoman": lambda number: _additive(number, _ROMAN),
    "upperRoman": lambda number: _additive(number, _ROMAN).upper(),
    "hebrew1": lambda number: _additive(number, _HEBREW).replace("יה", "טו").replace("יו", "טז"),
    "hex": lambda number: f"{number:X}",
    "numberInDash": lambda number: f"- {number} -",
    **dict.fromkeys(
        ("chineseCounting", "chineseCountingThousand", "taiwaneseCounting", "taiwaneseCountingThousand"),
        _chinese,
    ),
    "japaneseCounting": lambda number: counted(number, _CHINESE, "十百千万", zeros=False, ones=False),
    "koreanCounting": lambda number: counted(
        number, _DIGITS["koreanDigital"], "십백천만", zeros=False, ones=False
    ),
    "japaneseLegal": lambda number: counted(number, "〇壱弐参四伍六七八九", "拾百阡萬", zeros=False),
    "koreanLegal": _korean,
    "thaiCounting": lambda number: _words(number, "th"),
    "bahtText": lambda number: _words(number, "th") + "บาทถ้วน",
    "vietnameseCounting": lambda number: _words(number, "vi"),
    "hindiCounting": lambda number: _words(number, "hi"),
    "ideographZodiacTraditional": lambda number: (
        _SIGNS["ideographTraditional"][(number - 1) % 10] + _SIGNS["ideographZodiac"][(number - 1) % 12]
    ),
    "chineseLegalSimplified": lambda number: counted(number, "零壹贰叁肆伍陆柒捌玖", "拾佰仟萬"),
    "ideographLegalTraditional": lambda number: counted(number, "零壹貳參肆伍陸柒捌玖", "拾佰仟萬"),
}
