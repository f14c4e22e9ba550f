"""What every formatting request must satisfy."""

from collections.abc import Sequence

from docpatch.errors import DocpatchError
from docpatch.protocol.fields import require_not_cleared
from docpatch.protocol.operation import Operation


def require_a_change(request: Operation, clear: Sequence[str] = ()) -> None:
    """Refuse a request that asks for nothing, or that both sets and clears a field."""
    own = [name for name in request.__struct_fields__ if name not in Operation.__struct_fields__]
    given = [name for name in own if getattr(request, name) not in (None, ())]
    if not given:
        raise DocpatchError("INVALID_REQUEST", f"{request.op()} needs something to change.", valid=own)
    require_not_cleared(given, clear)
