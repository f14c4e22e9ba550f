"""Reads an equation (Office Math, ECMA-376, 22.1) as LaTeX."""

import re
from collections.abc import Callable

from docpatch.package import xml
from docpatch.package.namespaces import M, W, local_name
from docpatch.package.xml import Element

_GREEK = (
    "α alpha β beta γ gamma δ delta ϵ epsilon ε varepsilon ζ zeta η eta θ theta ϑ vartheta ι iota κ kappa λ lambda "
    "μ mu ν nu ξ xi π pi ρ rho σ sigma ς varsigma τ tau υ upsilon ϕ phi φ varphi χ chi ψ psi ω omega Γ Gamma "
    "Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Υ Upsilon Φ Phi Ψ Psi Ω Omega"
)
_SIGNS = (
    "± pm ∓ mp × times ÷ div ⋅ cdot ∙ bullet ∘ circ ≤ le ≥ ge ≠ ne ≈ approx ≡ equiv ∼ sim ≅ cong ∝ propto ≪ ll ≫ gg "
    "∞ infty ∂ partial ∇ nabla ∈ in ∉ notin ⊂ subset ⊆ subseteq ⊃ supset ∪ cup ∩ cap ∅ emptyset ∀ forall ∃ exists "
    "¬ neg ∧ wedge ∨ vee → to ← leftarrow ↔ leftrightarrow ⇒ Rightarrow ⇔ Leftrightarrow … ldots ⋯ cdots ⋮ vdots "
    "⋱ ddots ∑ sum ∏ prod ∐ coprod ∫ int ∬ iint ∭ iiint ∮ oint ⋃ bigcup ⋂ bigcap ⋁ bigvee ⋀ bigwedge ⟨ langle "
    "⟩ rangle ⌊ lfloor ⌋ rfloor ⌈ lceil ⌉ rceil ℏ hbar ⊥ perp ⊕ oplus ⊗ otimes \\ backslash"
)
_WORDS = f"{_GREEK} {_SIGNS}".split()
_COMMANDS = {sign: f"\\{name} " for sign, name in zip(_WORDS[::2], _WORDS[1::2], strict=True)}
_COMMANDS |= {sign: f"\\{sign}" for sign in "{}%#$_&"} | {
    "−": "-",
    "‖": "\\|",
    "^": "\\wedge ",
    "~": "\\sim ",
}
_COMMANDS |= {"\u2061": "", "\u2062": "", "\u200b": "", "\u2009": "\\,", "\u2003": "\\quad ", "\xa0": "\\ "}
_ACCENTS = {
    "\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar", "\u0307": "dot", "\u0308": "ddot",
    "\u20d7": "vec", "\u030c": "check", "\u0306": "breve", "\u0301": "acute", "\u0300": "grave",
}  # fmt: skip
_FUNCTIONS = (
    "sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan log ln exp lim max min sup inf det gcd"
)
_ALPHABETS = {"double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak", "sans-serif": "mathsf"}


def latex_of(equation: Element) -> str:
    """With tracked changes accepted."""
    lines = equation.findall(M.oMath) if equation.tag == M.oMathPara else [equation]
    # Only a space that ends a command, or stands in text, means anything.
    return re.sub(r"(?<!\\) +(?![A-Za-z])", "", "\\\\".join(map(_row, lines))).strip().replace("\0", " ")


def _row(holder: Element | None) -> str:
    return "" if holder is None else "".join(map(_one, xml.children(holder)))


def _one(element: Element) -> str:
    name = local_name(xml.tag_of(element))
    is_deleted = element.find(W.del_) is not None and name == "r"
    if name.endswith("Pr") or name in ("del", "moveFrom") or is_deleted:
        return ""
    if element.find(f"{M(name + 'Pr')}/{M.ctrlPr}/{W.del_}") is not None:
        return _row(element)
    return _STRUCTURES.get(name, _row)(element)


def _setting(element: Element, name: str, default: str = "") -> str:
    found = element.find(f"{element.tag!s}Pr/{M(name)}")
    return default if found is None else found.get(M.val, "on")


def _part(element: Element, name: str) -> str:
    return _row(element.find(M(name))).strip()


def _base(element: Element) -> str:
    text = _part(element, "e")
    return text if re.fullmatch(r"\w|\\[A-Za-z]+", text) else f"{{{text}}}"


def _scripts(element: Element) -> str:
    return "".join(
        f"{sign}{{{text}}}" for sign, name in (("_", "sub"), ("^", "sup")) if (text := _part(element, name))
    )


def _signs(text: str) -> str:
    return "".join(_COMMANDS.get(character, character) for character in text)


def _run(run: Element) -> str:
    text = "".join(own.text or "" for own in run.iter(M.t, W.t))
    # PowerPoint stores italic letters as such.
    if max(text, default="") > "\u2100":
        from unicodedata import name, normalize

        text = "".join(
            normalize("NFKC", c) if name(c, "").startswith(("MATHEMATICAL ITALIC", "PLANCK")) else c
            for c in text
        )
    style, has_letters = _setting(run, "sty"), any(c.isascii() and c.isalpha() for c in text)
    if run.tag == W.r or _setting(run, "nor", "0") not in ("0", "off", "false"):
        return "\\text{" + re.sub(r"[{}%#$_&]", r"\\\g<0>", text).replace(" ", "\0") + "}"
    if style == "p" and text.strip() in _FUNCTIONS.split():
        return f"\\{text.strip()} "
    command = _ALPHABETS.get(_setting(run, "scr")) or {"p": "mathrm", "b": "mathbf", "bi": "boldsymbol"}.get(
        style
    )
    written = _signs(text).replace("\\&", "&") if xml.ancestor(run, M.eqArr) is not None else _signs(text)
    return f"\\{command}{{{written}}}" if command and has_letters else written


def _fraction(element: Element) -> str:
    above, below = _part(element, "num"), _part(element, "den")
    forms = {"noBar": "\\genfrac{}{}{0pt}{}{%s}{%s}", "lin": "{%s}/{%s}"}
    return forms.get(_setting(element, "type"), "\\frac{%s}{%s}") % (above, below)


def _delimited(element: Element) -> str:
    opening, closing = (
        _signs(_setting(element, n, own)) or "." for n, own in (("begChr", "("), ("endChr", ")"))
    )
    inner = _signs(_setting(element, "sepChr", "|")).join(map(_row, element.iterchildren(M.e)))
    return f"\\left{opening}{inner}\\right{closing}"


def _lines(name: str, rows: list[str]) -> str:
    return f"\\begin{{{name}}}" + "\\\\".join(rows) + f"\\end{{{name}}}"


def _limit(element: Element) -> str:
    base, limit = _part(element, "e"), _part(element, "lim")
    is_below = element.tag == M.limLow
    if base.removeprefix("\\") in _FUNCTIONS.split() or base.startswith(("\\underbrace", "\\overbrace")):
        return f"{base}{'_' if is_below else '^'}{{{limit}}}"
    return f"\\{'under' if is_below else 'over'}set{{{limit}}}{{{base}}}"


def _grouped(element: Element) -> str:
    sign, side = _setting(element, "chr", "⏟"), "over" if _setting(element, "pos") == "top" else "under"
    command = f"\\{side}brace" if sign in "⏟⏞" else f"\\{side}set{{{_signs(sign)}}}"
    return f"{command}{{{_part(element, 'e')}}}"


def _command(element: Element, name: str) -> str:
    return f"\\{name}{{{_part(element, 'e')}}}"


_STRUCTURES: dict[str, Callable[[Element], str]] = {
    "r": _run,
    "f": _fraction,
    "d": _delimited,
    **dict.fromkeys(("sSub", "sSup", "sSubSup"), lambda e: _base(e) + _scripts(e)),
    "sPre": lambda e: "{}" + _scripts(e) + _base(e),
    "rad": lambda e: _command(e, f"sqrt[{degree}]" if (degree := _part(e, "deg")) else "sqrt"),
    "nary": lambda e: f"{_signs(_setting(e, 'chr', '∫'))}{_scripts(e)}{{{_part(e, 'e')}}}",
    "func": lambda e: f"{_part(e, 'fName')}{{{_part(e, 'e')}}}",
    **dict.fromkeys(("limLow", "limUpp"), _limit),
    "acc": lambda e: _command(e, _ACCENTS.get(_setting(e, "chr", "\u0302"), "hat")),
    "bar": lambda e: _command(e, "overline" if _setting(e, "pos") == "top" else "underline"),
    "groupChr": _grouped,
    "borderBox": lambda e: _command(e, "boxed"),
    "phant": lambda e: _command(e, "phantom"),
    "m": lambda e: _lines(
        "matrix", ["&".join(map(_row, row.iterchildren(M.e))) for row in e.iterchildren(M.mr)]
    ),
    "eqArr": lambda e: _lines("aligned", [_row(row) for row in e.iterchildren(M.e)]),
}
