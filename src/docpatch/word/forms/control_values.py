"""Gives a control a value of its own type, in its state, its text and the XML that it is bound to."""

from base64 import b64encode

from docpatch.errors import DocpatchError, nearest
from docpatch.package import order, xml
from docpatch.package.namespaces import PIC, SYMBOL_FONTS, W14, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File
from docpatch.protocol.model import Node
from docpatch.text.content import RunFormat, paragraphs
from docpatch.text.folding import fold
from docpatch.text.paragraph import Span
from docpatch.word.forms import bindings, control_text, controls, tracked_dates
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import reader

Value = bool | int | float | str | File

_TRUTHS = {
    "true": True,
    "yes": True,
    "1": True,
    "x": True,
    "false": False,
    "no": False,
    "0": False,
    "": False,
}


def put(edit: Edit, model: WordModel, node: Node, value: Value) -> None:
    """Controls bound to the same place follow, each in its own format."""
    if (store := bindings.store_of(edit.package, node.element)) is None:
        _show(edit, model, node, value)
        return
    with tracked_dates.changing(edit, model, node, store):
        stored = _show(edit, model, node, value)
        with edit.steps.supporting():
            bindings.write(edit, store, stored)
            for other in bindings.bound_to(model, store):
                if other.element is not node.element:
                    edit.changing(other)
                    is_alike = controls.type_of(other.element) == controls.type_of(node.element)
                    _show(edit, model, other, value if is_alike else stored)


def clear(edit: Edit, model: WordModel, node: Node) -> None:
    """Leave a control without a value. A picture stays, as such a control cannot be empty."""
    if controls.type_of(node.element) in ("checkbox", "text", "rich_text", "combo", "date", "dropdown"):
        put(edit, model, node, "")


def truth(value: Value) -> bool:
    if (found := _TRUTHS.get(str(value).strip().lower())) is None:
        raise DocpatchError("INVALID_REQUEST", "A checkbox takes true or false.")
    return found


def chosen(value: Value, choices: dict[str, str], *, is_open: bool = False) -> str:
    """The shown text of the choice that a text or a stored value names."""
    text = as_text(value)
    for spelling in (str, lambda own: fold(own).strip().casefold()):
        for side in (0, 1):
            if found := [pair[0] for pair in choices.items() if spelling(pair[side]) == spelling(text)]:
                return found[0]
    if is_open:
        return text
    message = f'"{text}" is not one of the control\'s choices.{nearest(text, choices)}'
    raise DocpatchError("INVALID_REQUEST", message, valid=list(choices)[:100])


def as_text(value: Value) -> str:
    if isinstance(value, File):
        raise DocpatchError("INVALID_REQUEST", "Only a picture control takes a file.")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _show(edit: Edit, model: WordModel, node: Node, value: Value) -> str:
    """Returns the value as bound XML stores it."""
    control, type_ = node.element, controls.type_of(node.element)
    word_state(edit).handled_controls.add(control)
    own = controls.settings(control)
    if type_.startswith("repeating") or type_ == "group":
        raise DocpatchError(
            "INVALID_REQUEST", f"{model.path(node)} holds other controls. Address one of those."
        )
    if type_ == "picture":
        return _show_picture(edit, node, value)
    if type_ == "checkbox" and own is not None:
        return _show_checkbox(edit, model, node, own, is_checked=truth(value))
    text = stored = as_text(value)
    if type_ in ("date", "dropdown") and own is not None and text == "":
        edit.steps.set(own, {W.fullDate: None, W.lastValue: None})
    elif type_ == "date" and own is not None:
        text, stored = _set_date(edit, own, value)
    elif type_ in ("dropdown", "combo") and own is not None:
        choices = controls.choices(control)
        text = chosen(value, choices, is_open=type_ == "combo")
        stored = choices.get(text, text)
        edit.steps.set(own, {W.lastValue: stored})
    else:
        text = control_text.without_double_stop(model, node, text)
    control_text.fill(edit, model, node, paragraphs(text))
    edit.confirm(
        model.text(node).replace("\v", "\n") == text.replace("\v", "\n"), "the control shows its value"
    )
    return stored.replace("\v", "\n")


def _set_date(edit: Edit, own: Element, value: Value) -> tuple[str, str]:
    from docpatch.word.forms import dates

    moment = dates.parsed(value)
    text = dates.shown(own, moment)
    return text, dates.put(edit, own, moment, text)


def _show_checkbox(edit: Edit, model: WordModel, node: Node, own: Element, *, is_checked: bool) -> str:
    with edit.steps.properties(own, W14.checked):
        order.drop(own, W14.checked)
        own.insert(0, xml.make(W14.checked, {W14.val: str(int(is_checked))}))
    state = own.find(W14.checkedState if is_checked else W14.uncheckedState)
    code, font = (xml.attribute(state, ".", name) for name in (W14.val, W14.font))
    glyph = reader.symbol(code or ("2612" if is_checked else "2610"), font or "")
    if model.text(node) != glyph:
        control_text.fill(edit, model, node, paragraphs(glyph))
        span = model.spans(node)[0]
        if font in SYMBOL_FONTS:
            _draw_symbol(edit, span, font, code or "")
        else:
            wanted = RunFormat(font=font or "MS Gothic", east_asian_font=font or "MS Gothic")
            span.paragraph.format_runs(edit, span.start, span.end, wanted)
    edit.confirm(controls.is_checked(node.element) == is_checked, "the box has its state")
    return str(is_checked).lower()


def _show_picture(edit: Edit, node: Node, value: Value) -> str:
    from docpatch.drawing import picture_files
    from docpatch.word.operations.images import ReplaceImage

    element = next(node.element.iter(PIC.pic), None)
    if not isinstance(value, File) or element is None:
        raise DocpatchError(
            "INVALID_REQUEST", 'A picture control with a picture in it takes {"path":"logo.png"}.'
        )
    picture = picture_files.load(edit, value)
    with edit.aimed_at(Node("image", node.part, element)):
        ReplaceImage(file=value).run(edit)
    control_text.drop_placeholder_state(edit, node.element)
    return b64encode(picture.data).decode()


def _draw_symbol(edit: Edit, span: Span, font: str, code: str) -> None:
    """Store a box that was just written as Word does, in the font that the control names."""
    with edit.steps.divide(span.paragraph.element):
        (run,) = span.paragraph.isolate(edit, span.start, span.end)
        order.drop(run, W.t, W.sym)
        run.append(xml.make(W.sym, {W.font: font, W.char: f"F0{code[-2:].upper()}"}))
