import struct

import pytest

from cases.animations import SOUND
from slides.decks import FIRST, beside, column, numbered, opened, parts
from support import build, validator
from support.driver import refused

# The boxes that are read of an MP4 file: its type, and the header of a track of 640 by 480, turned upright.
HEADER = (
    b"\0\0\0\x5ctkhd" + bytes(40) + struct.pack(">9i2I", 0, 65536, 0, -65536, *[0] * 5, 640 << 16, 480 << 16)
)
VIDEO = b"\0\0\0\x10ftypisom\0\0\0\0" + HEADER
PLAYBACK = {
    "start": "automatic",
    "volume": 0.3,
    **dict.fromkeys(["mute", "loop", "rewind", "hide_when_stopped"], True),
    **{"trim_start": 1, "trim_end": 2, "fade_in": 3, "fade_out": 4},
}


def add(deck, data, file="clip.bin", **fields):
    return {"op": "add_media", "target": "s1", "file": beside(deck, file, data), **fields}


def with_both(load):
    deck = load(numbered(1))
    box = {"x": 10, "y": 10, "width": 90, "height": 120, "name": "Clip", "alt": "A demonstration"}
    deck.apply(
        add(
            deck,
            VIDEO,
            playback={**PLAYBACK, "full_screen": True},
            poster=beside(deck, "p.png", build.png()),
            **box,
        ),
        add(deck, SOUND, "sound.bin", playback={"start": "when_clicked", "across_slides": True}),
    )
    return deck


def test_playback_reads_back(load):
    assert column(with_both(load), "playback", view="animations") == [
        *[{**PLAYBACK, "full_screen": True}] * 2,
        {"start": "when_clicked", "volume": 0.8, "across_slides": True},
    ]


@pytest.mark.node
def test_media_is_valid(load):
    deck = with_both(load)
    assert validator.new_errors(deck.path, deck.file) == []


def test_a_video_keeps_its_proportions_and_gets_a_poster(load):
    deck = load(numbered(1))
    deck.apply(add(deck, VIDEO, width=300))
    movie = opened(deck.data).slides[0].shapes[2]
    assert (movie.height / movie.width, movie.poster_frame.size) == (4 / 3, (720, 960))
    assert column(deck, "effect", view="animations") == ["playFrom", "togglePause"]


@pytest.mark.parametrize("start", ["in_sequence", "automatic", "when_clicked"])
def test_a_change_of_playback_keeps_the_rest(load, start):
    deck = with_both(load)
    deck.apply({"op": "format_media", "target": "s1/name:Clip", "playback": {"start": start, "loop": False}})
    expected = {name: value for name, value in PLAYBACK.items() if name != "loop"}
    assert column(deck, "playback", "s1/name:Clip", view="animations")[0] == {
        **expected,
        "start": start,
        "full_screen": True,
    }


def test_deleted_media_leaves_no_file_and_no_timing(load):
    deck = with_both(load)
    deck.apply(*({"op": "delete_shape", "target": f"s1/sh{id_}"} for id_ in (4, 5)))
    assert (parts(deck, "media"), deck.xpath("//@spid", FIRST)) == ([], [])


def test_other_files_and_other_shapes_are_refused(load):
    deck = load(numbered(1))
    with refused("UNSUPPORTED_FILE", "clip.mp4 is no audio or video"):
        deck.apply(add(deck, build.png(), "clip.mp4"))
    with refused("INVALID_REQUEST", "neither audio nor video"):
        deck.apply({"op": "format_media", "target": "s1/title", "playback": {"mute": True}})
