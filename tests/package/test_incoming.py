"""The index of what leads to a part agrees with a walk from the root, through any edits."""

import random

from docpatch.package.package import Package
from support.layout_faults import deck


def test_it_follows_relationships_that_come_and_go():
    chance, package = random.Random(3), Package(deck(lambda slide: slide.notes_slide), editable=True)
    parts = list(package.reachable())
    # These two are linked to each other before the index exists, and nothing leads to them.
    for name in ("x/a.xml", "x/b.xml"):
        package.write(name, b"<a/>")
        parts.append(name)
    package.relate("x/a.xml", "tags", "x/b.xml")
    counts = set()
    for number in range(150):
        reached = set(package.reachable())
        assert {part for part in parts if package.incoming.is_reachable(part)} == reached
        counts.add(len(reached))
        for part in parts:  # `related` remembers its answers.
            links = [link for link in package.relationships(part) if link.kind == "tags"]
            assert package.related(part, "tags") == [
                link.target for link in links if package.has(link.target)
            ]
        source = chance.choice(parts)
        if number % 25 == 24:
            package.remove(source)
            parts.remove(source)
        elif number % 3 and (links := package.relationships(source)):
            package.unrelate(source, chance.choice(links).id)
        else:
            package.relate(source, "tags", chance.choice(parts))
    assert len(counts) > 3
