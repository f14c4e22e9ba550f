"""A flow of nodes and links, drawn in ranks."""

from itertools import pairwise
from typing import NamedTuple

from docpatch.errors import DocpatchError, nearest
from docpatch.slides.diagrams.canvas import BOTTOM, LEFT, RIGHT, TOP, Block, Canvas, Wire, Words, spread
from docpatch.slides.diagrams.detours import LANE_POINTS
from docpatch.slides.diagrams.requests import Flow, Link, Step

_PRESETS = {"box": "roundRect", "decision": "diamond", "terminal": "roundRect"}
_MOST_IN_A_ROW = 5


class Graph(NamedTuple):
    nodes: list[Step]
    links: list[tuple[int, int, str | None]]
    ranks: list[list[int]]


def graph(wanted: Flow) -> Graph:
    """Without links, each node leads to the next."""
    nodes = [Step(label=each) if isinstance(each, str) else each for each in wanted.nodes]
    names = [node.id or node.label for node in nodes]

    def index(name: str) -> int:
        if names.count(name) != 1:
            problem = 'names several nodes. Give each an "id"' if name in names else "is no node"
            raise DocpatchError(
                "INVALID_REQUEST",
                f'The link\'s end "{name[:100]}" {problem}.{nearest(name, names)}',
                valid=names,
            )
        return names.index(name)

    links: list[tuple[int, int, str | None]] = [(n, n + 1, None) for n in range(len(nodes) - 1)]
    if wanted.links is not None:
        given = [
            each if isinstance(each, Link) else Link(start=each[0], end=each[1]) for each in wanted.links
        ]
        links = [(index(link.start), index(link.end), link.label) for link in given]
    if any(start == end for start, end, _ in links):
        raise DocpatchError("INVALID_REQUEST", "A link cannot lead from a node to itself. Leave it out.")
    return Graph(nodes, links, _ranks(len(nodes), links))


def _ranks(count: int, links: list[tuple[int, int, str | None]]) -> list[list[int]]:
    """Each node comes one rank after the last that leads to it. Links that close a loop do not count."""
    leads: list[set[int]] = [{node} for node in range(count)]  # Each node, and all that it leads to.
    kept = []
    # Of a loop's links, one that runs against the order of the nodes is the one that closes it.
    for start, end, _ in sorted(links, key=lambda link: link[0] > link[1]):
        if start not in leads[end]:
            kept.append((start, end))
            for reached in leads:
                reached |= leads[end] if start in reached else set()
    rank: dict[int, int] = {}
    for node in sorted(range(count), key=lambda node: -len(leads[node])):
        rank[node] = max((rank[start] + 1 for start, end in kept if end == node), default=0)
    ranks = [
        [node for node in range(count) if rank[node] == level] for level in range(max(rank.values()) + 1)
    ]
    for earlier, later in pairwise(ranks):  # Keeping nodes near those that lead to them avoids crossings.
        places = {
            node: [earlier.index(start) for start, end, _ in links if end == node and start in earlier]
            for node in later
        }
        later.sort(key=lambda node, places=places: sum(places[node]) / max(1, len(places[node])))  # type: ignore[misc]
    return ranks


def draw(flow: Graph, canvas: Canvas, *, is_down: bool) -> None:
    count, widest = len(flow.ranks), max(map(len, flow.ranks))
    rank = {node: level for level, nodes in enumerate(flow.ranks) for node in nodes}
    loops = sum(rank[end] != rank[start] + 1 for start, end, _ in flow.links)
    labels = _label_lengths(flow, canvas)
    along, across = (canvas.height, canvas.width) if is_down else (canvas.width, canvas.height)
    gap = (
        canvas.size * (2 if labels else 1.2)
        if is_down
        else max([canvas.size * 1.6, along / count / 5, *labels])
    )
    length = min((along - gap * (count - 1)) / count, along * (0.25 if is_down else 0.28))
    gap = (along - count * length) / max(1, count - 1)
    lane = (across - 2 * LANE_POINTS * (min(loops, 2) + 0.5 * bool(loops))) / widest
    breadth = min(lane - canvas.gap * 1.5, across * (0.36 if is_down else 0.34))
    blocks = {}
    for level, nodes in enumerate(flow.ranks):
        for index, number in enumerate(nodes):
            node = flow.nodes[number]
            start, middle = (
                level * (length + gap) if count > 1 else (along - length) / 2,
                across / 2 + (index - (len(nodes) - 1) / 2) * lane,
            )
            own = min(lane - canvas.gap, breadth * 1.3) if node.shape == "decision" else breadth
            sides = (
                (middle - own / 2, start, own, length) if is_down else (start, middle - own / 2, length, own)
            )
            blocks[number] = canvas.add(_block(canvas, node, *sides))
    forward = (BOTTOM, TOP) if is_down else (RIGHT, LEFT)
    for start, end, label in flow.links:
        is_next = rank[end] == rank[start] + 1
        is_branch = flow.nodes[start].shape == "decision" and len(flow.ranks[rank[end]]) > 1
        first, second = blocks[start].box().center, blocks[end].box().center
        aside = (second[0] - first[0]) if is_down else (second[1] - first[1])
        leaving = forward[0]
        if (
            is_branch
            and abs(aside)
            > (blocks[start].box().width if is_down else blocks[start].box().height) / 2 + 100_000
        ):
            leaving = (RIGHT if aside > 0 else LEFT) if is_down else (BOTTOM if aside > 0 else TOP)
        canvas.wires.append(
            Wire(blocks[start], blocks[end], (leaving, forward[1]) if is_next else None, True, label)
        )


def is_long_chain(flow: Graph) -> bool:
    """Whether its nodes simply follow each other, and are too many for one row."""
    order = [nodes[0] for nodes in flow.ranks]
    return len(order) == len(flow.nodes) > _MOST_IN_A_ROW and {link[:2] for link in flow.links} == set(
        pairwise(order)
    )


def draw_in_rows(flow: Graph, canvas: Canvas) -> None:
    """A chain that runs to the right and to the left by turns."""
    count = -(-len(flow.nodes) // _MOST_IN_A_ROW)
    across = -(-len(flow.nodes) // count)
    columns = spread(canvas.width, across, max([canvas.size * 1.6, *_label_lengths(flow, canvas)]))
    rows, blocks, sides = spread(canvas.height, count, canvas.size * 1.8), {}, {}
    for place, (number,) in enumerate(flow.ranks):
        row, column = divmod(place, across)
        (x, width), (y, room) = columns[-1 - column if row % 2 else column], rows[row]
        height = min(room, canvas.height * 0.3)
        blocks[number] = canvas.add(
            _block(canvas, flow.nodes[number], x, y + (room - height) / 2, width, height)
        )
        sides[number] = (BOTTOM, TOP) if column == across - 1 else (LEFT, RIGHT) if row % 2 else (RIGHT, LEFT)
    canvas.wires += [
        Wire(blocks[start], blocks[end], sides[start], True, label) for start, end, label in flow.links
    ]


def _label_lengths(flow: Graph, canvas: Canvas) -> list[float]:
    return [
        canvas.length([Words(label, canvas.palette.text, 0.7)]) + canvas.size * 0.9
        for *_, label in flow.links
        if label
    ]


def _block(canvas: Canvas, node: Step, x: float, y: float, width: float, height: float) -> Block:
    palette = canvas.palette
    fill = None if node.shape == "decision" else palette.accent
    corner = {"box": canvas.size * 0.35, "terminal": canvas.size * 1.6}.get(node.shape)
    words = [
        w._replace(scale=w.scale * (1 if fill else 0.85)) for w in canvas.words(node, fill, bullets=False)
    ]
    return Block(
        x,
        y,
        width,
        height,
        words,
        fill or palette.panel,
        _PRESETS[node.shape],
        corner,
        inset=0.2 if fill else 0,
        outline=None if fill else palette.accent,
    )
