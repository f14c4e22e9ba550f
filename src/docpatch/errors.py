"""The one exception family: a stable code, a message and a next step."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeVar

T = TypeVar("T")

SCHEMA_VERSION = "2.0"

Code = Literal[
    "INVALID_REQUEST", "FILE_NOT_FOUND", "UNSUPPORTED_FILE", "ENCRYPTED_FILE", "DAMAGED_FILE",
    "LIMIT_EXCEEDED", "REVISION_CONFLICT", "ORIGINAL_CHANGED", "BASELINE_CHANGED", "REQUEST_ID_REUSED",
    "TARGET_NOT_FOUND", "AMBIGUOUS_TARGET", "STALE_TARGET", "COUNT_MISMATCH", "PRECONDITION_REQUIRED",
    "PRECONDITION_FAILED", "UNSUPPORTED_OPERATION", "NOT_GRANTED", "APPROVAL_REQUIRED", "RISK_BLOCKED",
    "OUTPUT_EXISTS", "DOCUMENT_BUSY", "WRITE_FAILED", "VERIFICATION_FAILED", "REVIEW_TOKEN_STALE",
    "NO_CANDIDATE", "CURSOR_STALE", "RENDERER_UNAVAILABLE", "RENDER_FAILED", "REPAIR_NEEDED",
    "CANCELLED", "MARKS_NEEDED", "INTERNAL_ERROR",
]  # fmt: skip

NEXT_ACTIONS: dict[Code, str] = {
    "INVALID_REQUEST": "fix_request",
    "FILE_NOT_FOUND": "check_path",
    "UNSUPPORTED_FILE": "convert_file",
    "ENCRYPTED_FILE": "ask_user",
    "DAMAGED_FILE": "ask_user",
    "LIMIT_EXCEEDED": "reduce_input",
    "REVISION_CONFLICT": "reinspect",
    "ORIGINAL_CHANGED": "ask_user",
    "BASELINE_CHANGED": "ask_user",
    "REQUEST_ID_REUSED": "fix_request",
    "TARGET_NOT_FOUND": "reinspect",
    "AMBIGUOUS_TARGET": "choose_candidate",
    "STALE_TARGET": "reinspect",
    "COUNT_MISMATCH": "fix_request",
    "PRECONDITION_REQUIRED": "fix_request",
    "PRECONDITION_FAILED": "reinspect",
    "UNSUPPORTED_OPERATION": "ask_user",
    "NOT_GRANTED": "ask_user",
    "APPROVAL_REQUIRED": "ask_user",
    "RISK_BLOCKED": "ask_user",
    "OUTPUT_EXISTS": "choose_another_path",
    "DOCUMENT_BUSY": "retry",
    "WRITE_FAILED": "check_destination",
    "VERIFICATION_FAILED": "ask_user",
    "REVIEW_TOKEN_STALE": "review_again",
    "NO_CANDIDATE": "apply_first",
    "CURSOR_STALE": "reinspect",
    "RENDERER_UNAVAILABLE": "install_libreoffice",
    "RENDER_FAILED": "ask_user",
    "REPAIR_NEEDED": "ask_user",
    "CANCELLED": "ask_user",
    "MARKS_NEEDED": "fix_request",
    "INTERNAL_ERROR": "report_bug",
}


class DocpatchError(Exception):
    """A refusal or failure. `details` carries what the retry needs and joins the JSON answer."""

    def __init__(self, code: Code, message: str, **details: Any) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.details = details

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"

    def __reduce__(self) -> tuple[Any, ...]:
        """For process pools. What a subclass holds of the open document stays behind."""
        return DocpatchError, (self.code, self.message), {"details": self.details}

    def answer(self, max_chars: int = 20_000) -> dict[str, Any]:
        """The error as the command line prints it. A list that does not fit is cut, and the rest counted."""
        return shortened(self._whole(), max_chars)

    def _whole(self) -> dict[str, Any]:
        return {
            "schema_version": SCHEMA_VERSION,
            "ok": False,
            "error_code": self.code,
            "message": self.message,
            "retryable": self.code == "DOCUMENT_BUSY",
            "next_action": NEXT_ACTIONS[self.code],
            "document_unchanged": True,
            **self.details,
        }


def shortened(whole: dict[str, Any], budget: int) -> dict[str, Any]:
    """An answer with its longest lists cut until it fits, in characters and in bytes. `more_…` counts the rest."""
    answer = dict(whole)
    while len(ascii(answer)) > budget:
        lists = [name for name, value in answer.items() if isinstance(value, list | dict) and value]
        if not lists:
            break
        name = max(lists, key=lambda own: len(ascii(answer[own])))
        value, half = answer[name], len(answer[name]) // 2
        answer[name] = value[:half] if isinstance(value, list) else dict([*value.items()][:half])
        answer[f"more_{name}"] = whole.get(f"more_{name}", 0) + len(whole[name]) - half
    return answer


def as_docpatch_error(error: Exception) -> DocpatchError:
    """Any other exception is our own defect. Its text may quote the document, so only its place is given."""
    if isinstance(error, DocpatchError):
        return error
    trace, place = error.__traceback__, "docpatch"
    while trace is not None:
        if (module := trace.tb_frame.f_globals.get("__name__", "")).startswith("docpatch"):
            place = f"{module}:{trace.tb_lineno}"
        trace = trace.tb_next
    return DocpatchError(
        "INTERNAL_ERROR", f"docpatch failed ({type(error).__name__} at {place}). Please report it."
    )


def nearest(name: str, valid: Iterable[str]) -> str:
    """A sentence that suggests the valid name closest to a wrong one, or nothing."""
    from difflib import get_close_matches

    close = get_close_matches(name[:100], list(valid), n=1, cutoff=0.5)
    return f' Did you mean "{close[0]}"?' if close else ""


def first_few(items: Sequence[T], most: int, show: Callable[[T], str] = str) -> str:
    """A list for a message, such as "a, b and 3 more"."""
    return ", ".join(map(show, items[:most])) + (
        f" and {len(items) - most} more" if len(items) > most else ""
    )
