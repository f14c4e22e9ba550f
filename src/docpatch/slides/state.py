"""What a patch on a deck remembers from one operation to the next."""

from itertools import count


class PatchState:
    def __init__(self) -> None:
        self.serials = count()
        """Numbers from which the GUIDs of comments are made."""
