"""The library, the command line and the MCP tools offer the same commands and arguments."""

import inspect
import json
from os import PathLike
from typing import Literal, get_args, get_origin

import pytest

from docpatch import Document
from docpatch.cli import arguments, main
from docpatch.cli.commands import commands
from docpatch.commands import declaration
from docpatch.mcp import catalogue
from support import build, layout_faults

COMMANDS = {command.name: command for command in commands()}
TOOLS = catalogue.standard()
TOOL_OF = {function: tool for tool in TOOLS.values() for function in tool.call.commands}
SERVED = [name for name, command in COMMANDS.items() if command.function in TOOL_OF]
SWAP = {"op": "replace_text", "find": "Signed", "replace": "Sealed"}


def test_every_method_is_a_command_and_every_command_a_tool():
    methods = {name for name, member in vars(Document).items() if callable(member) and name[0] != "_"}
    assert methods - set(COMMANDS) == {"save", "prepare", "preview", "cancel"}
    assert set(COMMANDS) - set(SERVED) == {"capabilities", "cache", "forget", "skill", "review", "mcp"}


def sample(argument):
    """Words for an argument on the command line, and the value that they stand for."""
    if argument.type is bool:
        return [argument.option.metavar] if argument.option.metavar else [], True
    if argument.type is int:
        return ["7"], 7
    value = get_args(argument.type)[-1] if get_origin(argument.type) is Literal else "x"
    return [value], [value] if argument.type == list[str] else value


@pytest.mark.parametrize("name", COMMANDS)
def test_the_command_line_takes_every_declared_argument(name):
    words, expected = name.split(), {}
    for argument in sorted(COMMANDS[name].arguments(), key=lambda each: not each.option.positional):
        given, expected[argument.name] = sample(argument)
        words += [*filter(None, [arguments.flag_of(argument)]), *given]
    assert arguments.parse(words)[1] == expected


@pytest.mark.parametrize("name", SERVED)
def test_a_tool_takes_what_its_command_offers_and_nothing_of_the_hosts(name):
    function = COMMANDS[name].function
    for argument in declaration.arguments_of(function):
        offer, tool = argument.option.mcp, TOOL_OF[function]
        if offer != "indirect":
            assert (argument.name in tool.accepted) == (offer in ("listed", "unlisted")), argument.name
        if offer == "listed":
            assert argument.name in tool.schema["properties"]


@pytest.mark.parametrize("name", SERVED)
def test_every_path_that_an_agent_sends_has_a_role(name):
    function = COMMANDS[name].function
    parameters = inspect.signature(function).parameters
    for argument in declaration.arguments_of(function):
        is_path = argument.name in parameters and PathLike.__name__ in str(parameters[argument.name])
        if (is_path or argument.name == "overwrite") and argument.option.mcp not in ("host", "no"):
            assert argument.option.role is not None, argument.name


@pytest.mark.parametrize(
    ("words", "options", "matches"),
    [([], {}, 2), (["--exact"], {"exact": True}, 1), (["--in", "p2"], {"within": "p2"}, 1)],
)
def test_all_three_give_the_same_answer(serve, root, capsys, words, options, matches):
    (root / "a.docx").write_bytes(build.word(build.p("it's"), build.p("it\u2019s")))
    answer = Document(root / "a.docx").search("it's", use="original", fields=["match"], **options)
    main(["search", str(root / "a.docx"), "it's", "--use", "original", "--fields", "match", *words])
    sent = serve()("search", file="a.docx", text="it's", use="original", fields=["match"], **options)
    assert json.loads(capsys.readouterr().out) == sent == answer and len(answer["rows"]) == matches


def test_the_policy_holds_for_every_argument(serve, root):
    agent = serve(allow_accept=True)
    patch = {"revision": agent("inspect", file="a.docx")["revision"], "operations": [SWAP]}
    patch["guard"] = {"require_preconditions": False}
    audit = agent("apply", file="a.docx", patch=patch, restart_from_baseline=True)["audit"]
    assert agent("check", file="a.docx", use="candidate", against="a.docx", audit=audit)["ok"]
    accept = {"action": "accept", "token": agent("diff", file="a.docx")["review_token"]}
    for tool, sent in (
        ("apply", {"patch": patch, "restart_from_baseline": True}),
        ("diff", {"html": "a.html", "overwrite": True}),
        ("check", {"audit": "../audit.json"}),
        ("create", {"spec": {"blocks": []}, "out": "../new.docx"}),
        ("versions", accept | {"out": "../new.docx"}),
        ("versions", accept | {"out": "new.docx", "overwrite": True}),
    ):
        assert agent(tool, file="a.docx", **sent)["error_code"] == "NOT_GRANTED", sent
    assert agent("versions", file="a.docx", **accept, out="new.docx")["ok"] and (root / "new.docx").exists()


def test_an_argument_of_the_tools_other_command_is_refused(serve, root):
    (root / "letter.docx").write_bytes(build.word(build.p("Dear {{client}}")))
    sent = {"file": "one.docx", "template": "letter.docx", "data": {"client": "West"}}
    assert serve()("create", **sent, dry_run=True)["error_code"] == "INVALID_REQUEST"
    assert not (root / "one.docx").exists()
    assert serve()("create", **sent, dry_run=False)["ok"]


def test_required_layout_checks_hold_for_a_filled_template(serve, root):
    (root / "card.pptx").write_bytes(layout_faults.deck(lambda slide: layout_faults.box(slide, "{{text}}")))
    agent, sent = serve(require_qa=True), {"file": "one.pptx", "template": "card.pptx"}
    answer = agent("create", **sent, data={"text": layout_faults.SENTENCE * 9}, require_qa=False)
    assert answer["error_code"] == "VERIFICATION_FAILED" and not (root / "one.pptx").exists()
    assert agent("create", **sent, data={"text": "Short"})["ok"]
