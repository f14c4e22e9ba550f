"""Like addresses, column numbers refer to the table as it was read, whatever earlier operations did to it."""

from docpatch.errors import DocpatchError


class ColumnNumbers:
    def __init__(self, count: int) -> None:
        self._count = count
        self._numbers: list[int | None] = list(range(1, count + 1))
        """For each present column, the number that it was read with."""

    def now(self, number: int) -> range:
        """The grid columns that a column has become."""
        self._require(number)
        found = [index for index, own in enumerate(self._numbers) if own == number]
        if not found:
            message = f"An earlier operation of this patch deleted column {number}."
            raise DocpatchError("STALE_TARGET", message, next_action="fix_request")
        return range(found[0], found[-1] + 1)

    def after(self, number: int) -> int:
        """The place after a column, and after any that were inserted there before."""
        self._require(number)
        later = (index for index, own in enumerate(self._numbers) if own is not None and own > number)
        return next(later, len(self._numbers))

    def inserted(self, at: int) -> None:
        self._numbers.insert(at, None)

    def divided(self, column: int) -> None:
        self._numbers.insert(column, self._numbers[column])

    def deleted(self, columns: range) -> None:
        del self._numbers[columns.start : columns.stop]

    def _require(self, number: int) -> None:
        if number > self._count:
            message = f"The table had {self._count} grid columns when it was read, not {number}."
            raise DocpatchError("INVALID_REQUEST", message)
