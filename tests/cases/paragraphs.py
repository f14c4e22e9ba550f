import re

from cases.text import path, wordy
from support.contract import Trial, case


def chosen(driver):
    """An ordinary paragraph: its address, some of its words, their range, its text, and its container."""
    found = wordy(driver, address=r"p\d|s\d+/sh")
    return found and (*found, re.fullmatch(r"(.*?)/?p\d+", path(found[0]))[1])


def lines(driver, container):
    """The lines of a shape or cell, or of a Word body."""
    if container:
        return driver.texts(container)[0].split("\n")
    return [row["text"] for row in driver.rows() if re.match(r"p\d", row["at"])]


def number(at):
    return int(re.search(r"p(\d+)$", path(at))[1])


def around(text, range_):
    """What stands before and after a range of UTF-16 units."""
    units = text.encode("utf-16-le")
    return units[: 2 * range_[0]].decode("utf-16-le"), units[2 * range_[1] :].decode("utf-16-le")


def filled(texts):
    return [text for text in texts if text]


def typed(driver, texts):
    """The filled lines, less what rightly follows a paragraph: contents entries, captions' and referred numbers."""
    codes = (
        {row["code"].partition(" ")[0] for row in driver.rows("fields")}
        if driver.path.suffix[1] == "d"
        else ()
    )
    kept = (text for text in filled(texts) if not ("TOC" in codes and re.search(r"\t(\d+|\?)$", text)))
    kept = [re.sub(r"\d+(\.\d+)+", "#", text) if "REF" in codes else text for text in kept]
    labels = (
        {row["code"].split()[1] for row in driver.rows("fields") if row["code"].startswith("SEQ ")}
        if codes
        else ()
    )
    for label in labels:
        kept = [re.sub(rf"^{re.escape(label)} \d+", label, text) for text in kept]
    return kept


@case("delete_paragraph")
def delete_paragraph(driver):
    if not (found := chosen(driver)):
        return None
    at, *_, container = found
    wanted = lines(driver, container)
    del wanted[number(at) - 1]

    def check(driver):
        assert typed(driver, lines(driver, container)) == typed(driver, wanted)

    return Trial([{"op": "delete_paragraph", "target": at}], check, True)


@case("move_paragraph")
def move_paragraph(driver):
    if not (found := chosen(driver)):
        return None
    at, *_, container = found
    wanted = lines(driver, container)
    first = f"{container}/p1".lstrip("/")
    if number(at) == 1:
        operations = [{"op": "insert_paragraph_after", "target": at, "text": "Mark", "result": "mark"}]
        operations.append({"op": "move_paragraph", "target": at, "after": "$mark"})
        wanted.insert(0, "Mark")
    else:
        operations = [{"op": "move_paragraph", "target": at, "before": first}]
        wanted.insert(0, wanted.pop(number(at) - 1))

    def check(driver):
        assert typed(driver, lines(driver, container)) == typed(driver, wanted)

    return Trial(operations, check, True)


@case("split_paragraph")
def split_paragraph(driver):
    if not (found := chosen(driver)):
        return None
    at, match, (start, _), text, container = found
    cut = len(around(text, (start, start))[0]) + len(match.split()[0])
    wanted = lines(driver, container)
    wanted[number(at) - 1 : number(at)] = [text[:cut], text[cut:]]
    # A table of contents before a heading gains an entry for its second half.
    is_listed = any(line.rpartition("\t")[0].endswith(text) for line in wanted[: number(at) - 1])

    def check(driver):
        kept = number(at) - 1 - len(wanted) if is_listed else 0
        assert lines(driver, container)[kept:] == wanted[kept:]

    return Trial(
        [{"op": "split_paragraph", "target": at, "offset": start + len(match.split()[0])}], check, True
    )


@case("merge_paragraphs")
def merge_paragraphs(driver):
    if not (found := chosen(driver)):
        return None
    at, *_, container = found
    rows = {} if container else {path(row["at"]): row for row in driver.rows()}
    wanted, index = lines(driver, container), number(at) - 1
    following = rows.get(f"p{index + 2}")
    if not "".join(wanted[index + 1 : index + 2]) or (
        following and following["cell"] != rows[path(at)]["cell"]
    ):
        operations = [{"op": "insert_paragraph_after", "target": at, "text": "More"}]
        wanted[index] += "; More"
    else:
        operations, at = [], f"{path(at)}..p{index + 2}"
        wanted[index : index + 2] = ["; ".join(wanted[index : index + 2])]

    def check(driver):
        found = lines(driver, container)
        assert typed(driver, found) == typed(driver, wanted) and len(found) <= len(wanted)

    return Trial([*operations, {"op": "merge_paragraphs", "target": at, "separator": "; "}], check, True)
