"""The block index against a full parse; the fuzzer shares it."""

from lxml import etree


def assert_agrees_with_a_full_parse(index):
    def shape(element):
        return etree.tostring(element, encoding="utf-8", with_tail=False)

    root = etree.fromstring(index.data, etree.XMLParser(resolve_entities=False))
    expected = list(root.find("{*}body").iterchildren("*"))
    assert list(map(shape, index.parse(list(range(len(index)))))) == list(map(shape, expected))
    pieces = [index.lead(number) + index.block(number) for number in range(len(index))]
    assert b"".join([index.head, *pieces, index.tail]) == index.data
