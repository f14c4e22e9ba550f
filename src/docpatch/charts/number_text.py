"""Numbers as a chart's labels show them."""

import re


def formatted(number: float, code: str) -> str:
    """A number that is not negative, as the first section of a number format shows it."""
    section = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r'"\1"', code.split(";")[0])
    tokens = re.findall(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|[#0][#0,.]*|.', section)
    digits = next((token for token in tokens if token[0] in "#0"), None)
    if digits is None:
        return f"{number:,.10g}"
    scaled = number * (100 if "%" in tokens else 1) / 1000 ** (len(digits) - len(digits.rstrip(",")))
    whole, _, decimals = digits.rstrip(",").partition(".")
    shown = f"{scaled * (1 + 1e-12):{',' if ',' in whole else ''}.{len(decimals)}f}"
    return "".join(
        shown if t is digits else "" if t[0] in "_*[+#0" else t.strip('"').removeprefix("\\") for t in tokens
    )
