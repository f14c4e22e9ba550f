"""Fuzzes the parsers that we wrote: `python tests/fuzz/fuzz.py TARGET --seconds 60`. Needs atheris.

A target may raise DocpatchError and nothing else. A finding is written to the current folder;
keep it as a small test beside the parser's other tests.
"""

import argparse
import json
import random
import re
import sys
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, get_args

import atheris

sys.path[:0] = [str(Path(__file__).parents[2] / folder) for folder in ("src", "tests")]

with atheris.instrument_imports(include=["docpatch"]):
    from docpatch.engine import pipeline
    from docpatch.engine.runner import Host
    from docpatch.errors import DocpatchError
    from docpatch.formats import open_model
    from docpatch.package import strict, xml
    from docpatch.package.blocks import BlockIndex
    from docpatch.package.package import Package
    from docpatch.protocol import paging, patch, schema
    from docpatch.protocol.listing import Listing
    from docpatch.protocol.page import Page
    from docpatch.protocol.select import Kind, Select
    from docpatch.verify import integrity

    CATALOGUE = list(schema.catalogue().items())

from integrity import files  # noqa: E402
from package.archives import MAIN, paragraph, word, zipped  # noqa: E402
from package.block_oracle import assert_agrees_with_a_full_parse  # noqa: E402
from support import build, marks, paragraphs  # noqa: E402
from support.build import p, r  # noqa: E402


class Target(NamedTuple):
    run: Callable[[bytes], None]
    seeds: list[bytes]
    words: list[bytes]
    """Pieces that the fuzzer splices in."""


def zip_directory(data):
    package = Package(data, editable=True)
    contents = {part: package.read(part) for part in package.parts}
    package.write(package.main, b"changed")
    result = Package(package.to_bytes())
    assert {part: result.read(part) for part in result.parts} == {**contents, package.main: b"changed"}


def block_index(data):
    if xml.is_utf8(data):
        index = BlockIndex(data, MAIN, BlockIndex(SEED_BODY, MAIN))
        xml.parse(data)
        assert_agrees_with_a_full_parse(index)


def strict_names(data):
    swapped = strict.to_transitional(data)
    assert swapped == data or b"schemas.openxmlformats" in data or strict.to_strict(swapped, data) == data


def integrity_rules(data):
    members = files.word("")
    old, new = (
        Package(zipped(members)),
        Package(zipped({**members, MAIN: files.root("w:document", data.decode("latin-1"))})),
    )
    assert {f.gist for f in integrity.new_faults(old, new, [MAIN])} == {f.gist for f in integrity.faults(new)}


def addresses(data):
    for model in MODELS:
        with suppress(DocpatchError):
            node = model.resolve(data.decode("latin-1"))
            assert model.text(model.resolve(model.address(node))) == model.text(node)


def cursors(data):
    listing = Listing(["at", "text"], [{"at": "a", "text": "x" * size} for size in (3000, 5000, 1, 3000)])
    seal = paging.answer(MODELS[0], {}, listing, Page(max_chars=2048), "")["next"].rpartition(".")[2]
    answer = paging.answer(MODELS[0], {}, listing, Page(f"{data.decode('latin-1')}.{seal}", 2048), "")
    assert len(json.dumps(answer, separators=(",", ":"))) <= 2048


def patches(data):
    operation = patch.parse_json(re.sub(b"#[0-9a-f]{4}", b"", data))
    for source in SOURCES:
        apply(source, operation)


def marked_text(data):
    """The text goes to one paragraph, to part of one, to several and to a shape; tracked if its length is odd."""
    text = data.decode("utf-8", "ignore")
    first, _, second = text.partition("|")
    whole = {"op": "replace_paragraph_text", "marked": first}
    requests = [
        [whole | {"target": "p1"}, *([whole | {"target": "p2", "marked": second}] if second else [])],
        [whole | {"target": "p1..p2"}],
        [{"op": "replace_text", "find": "days, see the", "marked": first}],
    ]
    if len(data) % 8 < 6:
        apply(MARKED[0], *requests[len(data) % 8 // 2], track=bool(len(data) % 2))
    else:
        apply(MARKED[1], whole | {"target": "s1/body"})


def selectors(data):
    """Each line is a field and its value; one that starts with "!" belongs under "not"."""
    select = {"expect_count": "all"}
    for line in data.decode("utf-8", "ignore").split("\n"):
        name, _, value = line.partition("=")
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
        holder = select.setdefault("not", {}) if name.startswith("!") else select
        if isinstance(holder, dict):
            holder[name.lstrip("!")] = value
    for source in SOURCES:
        apply(source, {"op": "format_text", "select": select, "bold": True})


def operations(data):
    """Most changes to a patch's bytes end at the JSON parser. These pass it, with each field at its edges."""
    chance = random.Random(data[1:])
    name, kinds = CATALOGUE[(data or b"0")[0] % len(CATALOGUE)]
    format_, kind = chance.choice(list(kinds.items()))
    fields = schema.of_type(kind)["properties"]
    names = [own for own in fields if own not in ("op", *schema.COMMON)]
    changed = {own: edge_value(fields[own], chance) for own in chance.sample(names, min(len(names), 2))}
    targets = ADDRESSES[format_]
    for target in [*chance.sample(targets, len(targets)), None]:
        operation = {"op": name, **kind.example, **changed, "target": target}
        if apply(SOURCES[format_ == "slides"], operation) != "wrong target":
            break


def edge_value(field, chance):
    if "anyOf" in field:
        return edge_value(chance.choice(field["anyOf"]), chance)
    if "enum" in field:
        return chance.choice(field["enum"])
    if "properties" in field:
        wanted = [
            own for own in field["properties"] if own in field.get("required", ()) or chance.random() < 0.3
        ]
        return {own: edge_value(field["properties"][own], chance) for own in wanted}
    if field.get("type") == "array":
        items = field.get("prefixItems") or [field.get("items", {})] * chance.randrange(4)
        return [edge_value(item, chance) for item in items]
    bounds = [field[bound] for bound in ("minimum", "maximum") if bound in field]
    return chance.choice([*EDGES.get(field.get("type"), EDGES["string"]), *bounds * 3])


def apply(source, *operations, track=None):
    request = {"operations": list(operations), "guard": {"require_preconditions": False}, "track": track}
    try:
        pipeline.apply_to_bytes(source, request, Host(is_interactive=True))
    except DocpatchError as error:
        assert error.code != "VERIFICATION_FAILED", (operations, error)
        return "wrong target" if " is of kind " in error.message else "refused"
    return "done"


EDGES = {
    "boolean": [True, False],
    "integer": [0, 1, 2, -1, 2**31, 2**64],
    "number": [0, 1, 0.5, -1, 1e-300, 1e9, 1e308, 10**400],
    "string": [
        "",
        " ",
        "a",
        "\n",
        "a\vb\t",
        "<&\"'",
        "😀",
        "²",
        "0",
        "9" * 5000,
        "1e999cm",
        "accent1",
        "p2",
        "s2",
    ],
}
ADDRESSES = {
    "word": ["p2", "p1..p3", "t1", "t1/r1", "t1/r1/c1", "t1/r1/c1..r2/c2", "sec1", "img1", "header1"],
    "slides": [
        "s1",
        "s2",
        "s1/title",
        "s1/body/p1",
        "s2/sh3",
        "s2/sh3/r1",
        "s2/sh3/r1/c1",
        "s2/sh4",
        "s2/sh5",
        "s3/sh3",
        "theme1",
    ],
}
SOURCES = [build.sample_word(), build.sample_deck()]
MARKED = [
    build.word(
        p(
            "Pay in ", r("thirty days", "b"), build.bookmark("Cited", marks.note(2)), ", see ",
            marks.link("the ", r("price", "i"), " list"), " & ", build.field("REF x", "clause 4"), " for ",
            paragraphs.OPENS, "costs", paragraphs.CLOSES, " of ", build.control("who", r("Acme")),
        ),
        p(build.bookmark("Half", r("Half"), 91), " is ", "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>", marks.note(3)),
        links=marks.LINKS, footnotes=marks.NOTES, comments=paragraphs.COMMENTS,
    ),
    build.deck(build.ap("Pay in ", ("thirty days", 'b="1"')) + build.ap(("Now", 'i="1"'), " or never")),
]  # fmt: skip
TAGS = (
    "<b1>x</b1>", "<fn2/>", "<a3>x</a3>", "<i4>x</i4>", "<f5/>", "<c6>x</c6>", "<cc7>x</cc7>", "<cc7/>", "<eq1>x</eq1>",
    "<i2>x</i2>", "<b>", "</b>", "<sup>2</sup>", "<fn>n</fn>", "<en>n</en>", r"<eq>\frac{a}{b}</eq>", '<ref to="p2"/>',
    '<a href="https://example.com">x</a>', '<a to="p2">x</a>', ' of="p1"', ' of="p2"', "&lt;", "Half", *"\n\v\t|中א",
)  # fmt: skip
MODELS = [open_model(Package(source)) for source in SOURCES]
XML_WORDS = [b"<w:p>", b"</w:p>", b"<w:p/>", b"<!--", b"-->", b"<![CDATA[", b"]]>", b"<?a ", b"?>", b' a=">"']
BODY = paragraph("a") + "<!-- <w:p> --><w:tbl a='/>'><w:p><![CDATA[</w:p>]]><?a b?></w:p></w:tbl><w:sectPr/>"
SEED_BODY = f'<w:d xmlns:w="w"><w:body>{BODY}</w:body></w:d>'.encode()
TARGETS = {
    "addresses": Target(
        addresses,
        [
            b"t1/r1/c1..r2/c2",
            b"h:Scope/p2#abcd",
            b"s2/name:Table 2/r1",
            b"s3/sh3/axis:value",
            b"s1/notes/p1/run1",
        ],
        b"/ .. # cc: bm: id: header1 fn1 box1 rev1 img1 sec1 layout1 master1 theme1 anim1 series1 title".split(),
    ),
    "cursors": Target(cursors, [b"3", b"1.1.5"], [b"."]),
    "marked": Target(
        marked_text,
        [
            " ".join(random.Random(seed).sample(TAGS[:10] + TAGS[12:19] + TAGS[21:], 6)).encode()
            for seed in range(150)
        ]
        + [
            b'x|<fn2 of="p1"/><c6 of="p1">x</c6><a3 of="p1">y</a3><f5 of="p1"/><cc7 of="p1">z</cc7>'
            + b" " * n
            for n in range(8)
        ],
        [own.encode() for own in TAGS],
    ),
    "selectors": Target(
        selectors,
        [
            b"kind=cell\nin=t1",
            b"size=<12\n!role=title",
            b"regex=a+\nfont=Calibri",
            b"name=T*\nlevel=[0]",
            b"color=accent1",
            b"kind=picture\npicture=img1",
            b'text=["a"]\nstyle=Normal',
            b"kind=run\nin=s1..s2",
        ],
        [f"\n{name}=".encode() for name in schema.of_type(Select)["properties"]]
        + [own.encode() for own in (*get_args(Kind), *ADDRESSES["word"], *ADDRESSES["slides"], *"![]*(")],
    ),
    "operations": Target(operations, [bytes([number]) for number in range(len(CATALOGUE))], [b"a"]),
    "patches": Target(
        patches,
        [
            json.dumps({"op": name, **kind.example}).encode()
            for name, kinds in CATALOGUE
            for kind in kinds.values()
        ],
        [
            b'"target":"p2",',
            b'"target":"s1/body",',
            b"null",
            b"[]",
            b"{}",
            b"1e999",
            b"-1",
            b"\\u000b",
            b"\\n",
            b'""',
        ],
    ),
    "zip": Target(
        zip_directory,
        [zipped(word(), method, force_zip64=wide) for method in (0, zipfile.ZIP_DEFLATED) for wide in (0, 1)],
        [
            b"PK\x05\x06",
            b"PK\x06\x06",
            b"PK\x06\x07",
            b"PK\x01\x02",
            b"\xff\xff\xff\xff",
            b"\x01\x00\x08\x00",
        ],
    ),
    "blocks": Target(block_index, [SEED_BODY], XML_WORDS),
    "strict": Target(
        strict_names, [b'<a b="?" xmlns:w="%swordprocessingml/main"/>' % strict.MARK], [b" uri=", *XML_WORDS]
    ),
    "integrity": Target(
        integrity_rules, [f"<w:body>{body}</w:body>".encode() for _, body in files.FAULTY_BODIES], XML_WORDS
    ),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    target = TARGETS[options.target]

    def run(data):
        with suppress(DocpatchError):
            target.run(data)

    # libFuzzer ends the process itself, so the inputs stay in the system's temporary folder.
    folder = Path(tempfile.mkdtemp(prefix="docpatch-fuzz-"))
    (seeds := folder / "seeds").mkdir()
    for number, seed in enumerate(target.seeds):
        (seeds / str(number)).write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in target.words)
    (words := folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    flags = [f"-max_total_time={options.seconds}", "-timeout=5", "-rss_limit_mb=1000", f"-dict={words}"]
    atheris.Setup([sys.argv[0], str(seeds), *flags], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
