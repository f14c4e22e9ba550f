from hypothesis import given
from hypothesis import strategies as st

from docpatch.package import order, xml
from docpatch.package.namespaces import A, P, W, local_name

RUN_PROPERTIES = ["rStyle", "rFonts", "b", "i", "color", "sz", "szCs", "u", "lang", "rPrChange"]


def names(parent):
    return [local_name(child.tag) for child in xml.children(parent)]


@given(st.permutations(RUN_PROPERTIES))
def test_children_end_in_schema_order_whatever_order_they_come_in(shuffled):
    parent = xml.make(W.rPr)
    for name in shuffled:
        order.insert(parent, xml.make(W(name)))
    assert names(parent) == RUN_PROPERTIES


def test_properties_go_before_content_and_a_row_after_its_kind():
    paragraph = xml.fragment("<w:p><!-- note --><w:bookmarkStart/><w:r/></w:p>")
    order.insert(paragraph, xml.make(W.pPr))
    assert names(paragraph) == ["pPr", "bookmarkStart", "r"]
    table = xml.fragment("<a:tbl><a:tblGrid/><a:tr/></a:tbl>")
    assert order.insert(table, xml.make(A.tr)) is table[-1]


def test_one_fill_replaces_another():
    shape = xml.fragment("<p:spPr><a:xfrm/><a:noFill/><a:gradFill/><a:ln/></p:spPr>")
    order.put(shape, xml.make(A.solidFill))
    assert names(shape) == ["xfrm", "solidFill", "ln"]


def test_a_wrapped_transition_keeps_its_place():
    slide = xml.fragment(
        "<p:sld><p:cSld/><mc:AlternateContent><mc:Fallback><p:transition/></mc:Fallback>"
        "</mc:AlternateContent><p:extLst/></p:sld>"
    )
    order.insert(slide, xml.make(P.timing))
    assert names(slide) == ["cSld", "AlternateContent", "timing", "extLst"]


def test_ensure_makes_a_path_once():
    paragraph = xml.fragment("<w:p><w:r/></w:p>")
    assert order.ensure(paragraph, W.pPr, W.rPr) is order.ensure(paragraph, W.pPr, W.rPr) is paragraph[0][0]
