"""What keeps the server's memory level."""

import gc
import threading
import weakref

from docpatch.commands.workers import Workers


class Circle:
    def __init__(self):
        self.itself = self


def test_what_a_call_leaves_in_circles_is_freed():
    gc.disable()
    try:
        left = Workers().run(lambda: weakref.ref(Circle()))
    finally:
        gc.enable()
    assert left() is None


def test_a_long_call_does_not_hold_up_another():
    workers, may_end = Workers(), threading.Event()
    waiting = threading.Thread(target=workers.run, args=[lambda: may_end.wait(30)])
    waiting.start()
    assert workers.run(waiting.is_alive)
    may_end.set()
    waiting.join()
