import io
import json
import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from docpatch.mcp import images
from docpatch.mcp.server import INSTRUCTIONS
from docpatch.protocol import cancellation
from support import build

SWAP = {"op": "replace_text", "find": "Signed", "replace": "Sealed"}


def patch(agent, *operations, file="a.docx", **more):
    guard = {"require_preconditions": False} | more.pop("guard", {})
    revision = agent("inspect", file=file)["revision"]
    return {"revision": revision, "operations": list(operations or [SWAP]), "guard": guard, **more}


def code(answer):
    return answer.get("error_code")


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_list_is_small_and_plain(serve):
    tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in serve().tools()]
    assert len(tools) <= 10
    assert len(json.dumps(tools).encode()) + len(INSTRUCTIONS.encode()) <= 6000

    def assert_plain(schema):
        assert set(schema) <= {"type", "enum", "items", "properties", "required"}
        assert schema["type"] != "array" or "items" in schema
        for inner in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
            assert_plain(inner)

    for tool in (*serve().tools(), *serve(docx=True).tools()):
        assert tool.input_schema["type"] == "object" and len(tool.name) < 40
        assert_plain(tool.input_schema)


def test_arguments_sent_as_strings_of_json(serve):
    agent = serve()
    assert agent("inspect", file="a.docx", targets='["p1"]', max_chars="3000")["rows"][0][1] == "Scope"
    assert agent("inspect", file="a.docx", targets="p1")["rows"][0][1] == "Scope"
    sent = patch(agent) | {"operations": json.dumps([json.dumps(SWAP)]), "track": '{"author":"Legal"}'}
    assert agent("apply", file="a.docx", patch=json.dumps(sent), dry_run="true")["dry_run"]
    assert agent("search", file="a.docx", text="30")["rows"]


def test_wrong_calls_say_what_is_valid(serve):
    agent = serve()
    assert '"targets"' in agent("inspect", file="a.docx", target="p1")["message"]
    assert '"inspect"' in agent("inspct")["message"]
    for arguments in ({}, {"file": 3}, {"file": "a\0.docx"}, {"file": "a.docx", "max_chars": "many"}):
        assert code(agent("inspect", **arguments)) == "INVALID_REQUEST"


def test_schemas_come_on_demand(serve):
    agent = serve()
    assert "add_slide" in agent("schema")["operations"]["slides"].split()
    ops = " ".join(agent("schema")["operations"].values()).split()
    for start in range(0, len(ops), 30):
        assert list(agent("schema", ops=ops[start : start + 30])["operations"]) == ops[start : start + 30]
    assert "replace:" in agent("schema", ops=["replace_text"])["operations"]["replace_text"]["does"]


@pytest.mark.symlinks
def test_nothing_outside_the_roots_is_reached(serve, root, tmp_path):
    agent, outside = serve(), tmp_path / "outside"
    outside.mkdir()
    (outside / "b.docx").write_bytes(build.sample_word())
    (outside / "b.png").write_bytes(build.png())
    (root / "link.docx").symlink_to(outside / "b.docx")
    (root / "door").symlink_to(outside)
    (root / "c.docx").write_bytes(build.sample_word())
    (root / "c.agent.candidate.docx").symlink_to(outside / "b.docx")
    for file in ("../outside/b.docx", str(outside / "b.docx"), "link.docx", "door/b.docx", "c.docx"):
        assert code(agent("inspect", file=file)) == "NOT_GRANTED"
    picture = {"op": "add_image", "target": "p1", "file": {"path": "door/b.png"}}
    for tool, arguments in (
        ("diff", {"other": "link.docx"}),
        ("diff", {"html": "door/new.html"}),
        ("check", {"against": "link.docx"}),
        ("export", {"to": "txt", "out": "door/new.txt"}),
        ("apply", {"patch": patch(agent), "out": "door/new.docx"}),
        ("apply", {"patch": patch(agent, picture)}),
    ):
        assert code(agent(tool, file="a.docx", **arguments)) == "NOT_GRANTED"
    sent = patch(agent)
    (root / ".docpatch").rename(root / "store")
    (root / ".docpatch").symlink_to(outside)
    assert code(agent("apply", file="a.docx", patch=sent)) == "NOT_GRANTED"
    assert names(outside) == ["b.docx", "b.png"]


def test_by_default_only_candidates_and_new_files(serve, root):
    agent, host = serve(), serve(allow_accept=True, allow_overwrite=True, allow_any_revision=True)
    assert agent("apply", file="a.docx", patch=patch(agent), out="new.docx")["file"] == str(root / "new.docx")
    again = patch(agent, SWAP | {"replace": "Stamped"}, guard={"allow_overwrite": True})
    for arguments in (
        {"patch": again, "out": "new.docx"},
        {"patch": patch(agent), "out": "b.agent.docx"},
        {"patch": patch(agent), "out": ".docpatch/x.docx"},
        {"patch": patch(agent, revision="any")},
    ):
        assert code(agent("apply", file="a.docx", **arguments)) == "NOT_GRANTED"
    assert host("apply", file="a.docx", patch=again, out="new.docx")["ok"]
    first = patch(agent)
    assert host("apply", file="a.docx", patch=first | {"revision": "any"})["ok"]
    assert code(agent("apply", file="a.docx", patch=first, use="original")) == "NOT_GRANTED"
    token = agent("diff", file="a.docx")["review_token"]
    assert code(agent("versions", file="a.docx", action="discard")) == "NOT_GRANTED"
    assert code(agent("versions", file="a.docx", action="accept", token=token)) == "NOT_GRANTED"
    assert host("versions", file="a.docx", action="accept", token=token)["version"] == "accepted"


def test_merging_needs_no_permission_and_a_host_may_accept_some(serve, root):
    agent, host = serve(), serve(allow_accept=True)
    (root / "a.docx").write_bytes(build.word(*map(build.p, ["One", "Two", "Three"])))
    edits = ({"op": "replace_text", "find": own, "replace": own.upper()} for own in ("One", "Two"))
    agent("apply", file="a.docx", patch=patch(agent, *edits))
    (root / "a.docx").write_bytes(build.word(*map(build.p, ["One", "Two", "Three and more"])))
    assert code(agent("inspect", file="a.docx")) == "ORIGINAL_CHANGED"
    assert agent("versions", file="a.docx", action="merge")["merged"] == 2
    listed = agent("diff", file="a.docx", fields=["id"])
    host(
        "versions", file="a.docx", action="accept", token=listed["review_token"], only=[listed["rows"][1][1]]
    )
    assert [row[1] for row in agent("inspect", file="a.docx", view="text")["rows"]] == [
        "One",
        "TWO",
        "Three and more",
    ]


def test_approving_and_risks_are_the_hosts(serve, root):
    agent, delete = serve(), {"op": "delete_slide", "target": "s2"}
    sent = {"file": "a.pptx", "patch": patch(agent, delete, file="a.pptx"), "out": "new.pptx"}
    assert code(agent("apply", **sent)) == "APPROVAL_REQUIRED"
    assert code(agent("apply", **sent, approve=["delete_slide"])) == "INVALID_REQUEST"
    assert serve(approve=["delete_slide"])("apply", **sent)["ok"]
    protected = '<w:documentProtection w:edit="readOnly" w:enforcement="1"/>'
    (root / "a.docx").write_bytes(build.word(build.p("Signed"), settings=protected))
    assert code(agent("apply", file="a.docx", patch=patch(agent))) == "RISK_BLOCKED"
    assert serve(allow_risks=["protection"])("apply", file="a.docx", patch=patch(agent))["ok"]


def test_creating_from_a_spec(serve, root, tmp_path):
    agent, spec = serve(), json.dumps({"slides": [{"title": "Plan", "bullets": ["One"]}]})
    assert "deck" in agent("schema", topic="create")
    assert agent("create", file="new.pptx", spec=spec, template="dark")["version"] == "candidate"
    assert agent("inspect", file="new.pptx")["rows"][0][1] == "Plan"
    assert code(agent("create", file="a.pptx", spec=spec)) == "OUTPUT_EXISTS"
    assert code(agent("create", file="a.pptx", spec=spec, overwrite=True)) == "NOT_GRANTED"
    (tmp_path / "outside.pptx").write_bytes(build.sample_deck())
    assert code(agent("create", file="b.pptx", spec=spec, template="../outside.pptx")) == "NOT_GRANTED"


def test_filling_a_template(serve, root):
    agent = serve()
    (root / "letter.docx").write_bytes(build.word(build.p("Dear {{client}}")))
    (root / "rows.csv").write_text("client\nNorth\nSouth\n")
    assert "dark" in str(agent("schema", topic="templates")["rows"])
    assert "client" in str(agent("schema", template="letter.docx")["rows"])
    sent = {"file": "letters", "template": "letter.docx", "data_file": "rows.csv"}
    assert agent("create", file="one.docx", template="letter.docx", data='{"client":"West"}')["ok"]
    assert agent("create", file="few", template="letter.docx", rows=[{"client": "East"}])["written"] == 1
    assert agent("create", **sent, name="{{client}}.docx")["ok"]
    assert agent("inspect", file="letters/South.docx", targets=["p1"])["rows"][0][1] == "Dear South"
    (root / "rows.csv").write_text("client\nSouth.agent\n")
    agent("create", **sent, name="{{client}}.docx")
    assert agent("inspect", file="letters/South.docx")["version"] == "original"


def test_mandatory_layout_checks(serve):
    agent = serve(require_qa=True)
    off_the_slide = patch(agent, {"op": "place_shape", "target": "s2/sh5", "x": 900}, file="a.pptx")
    assert code(agent("apply", file="a.pptx", patch=off_the_slide)) == "VERIFICATION_FAILED"


def test_a_read_only_server_writes_nothing(serve, root):
    agent, before = serve(read_only=True), names(root)
    assert not {"apply", "create", "export", "versions"} & {tool.name for tool in agent.tools()}
    for tool, arguments in (
        ("apply", {"patch": patch(agent)}),
        ("diff", {"other": "a.docx", "html": "x.html"}),
        ("export", {"to": "txt", "out": "x.txt"}),
        ("versions", {"action": "backup"}),
    ):
        assert code(agent(tool, file="a.docx", **arguments)) == "NOT_GRANTED"
    assert names(root) == before


def test_a_grant_narrows_the_server(serve, tmp_path):
    (tmp_path / "grant.json").write_text('{"write":["h:Scope"],"file":"root/a.docx"}')
    agent = serve(grant=str(tmp_path / "grant.json"))
    assert code(agent("apply", file="a.docx", patch=patch(agent))) == "NOT_GRANTED"
    assert agent("apply", file="a.docx", patch=patch(agent, SWAP | {"find": "scope terms"}))["ok"]
    assert code(agent("versions", file="a.docx", action="undo")) == "NOT_GRANTED"
    other = patch(agent, SWAP | {"find": "Hiring"}, file="a.pptx")
    assert "another document" in agent("apply", file="a.pptx", patch=other)["message"]


def test_a_file_changed_on_disk_is_noticed(serve, root):
    agent, path = serve(), root / "a.docx"
    for text in ("One", "Two"):
        status = path.stat()
        path.write_bytes(build.word(build.p(text)))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert agent("inspect", file="a.docx", targets=["p1"])["rows"][0][1] == text


def test_parallel_patches_of_one_revision_give_one_winner(serve):
    agent = serve()
    patches = [patch(agent, SWAP | {"replace": f"Word{n}"}) for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda sent: agent("apply", file="a.docx", patch=sent), patches))
    assert sorted(str(code(answer)) for answer in answers) == ["None", *["REVISION_CONFLICT"] * 3]


def test_the_host_lowers_the_page_size(serve, root):
    (root / "a.docx").write_bytes(build.word(*(build.p(f"Paragraph {n}") for n in range(500))))
    result = serve(max_chars=2048).result("inspect", file="a.docx", view="text", max_chars=100_000)
    assert len(result.content[0].text) <= 2048 and '"next"' in result.content[0].text


def test_pictures_fit_what_clients_take(tmp_path):
    Image.frombytes("L", (2400, 500), random.Random(1).randbytes(1_200_000)).save(tmp_path / "noise.png")
    pictures = images.fitted([tmp_path / "noise.png"] * 2)
    assert sum(len(picture.data) for picture in pictures) * 4 / 3 < 1_000_000
    assert [max(Image.open(io.BytesIO(picture.data)).size) <= 2000 for picture in pictures] == [True, True]


def test_every_named_word_tool_works(serve, root):
    agent = serve(docx=True)
    blocks = [build.p("Payment", style="Titre1"), build.p(build.control("client", build.r("Signed")))]
    blocks += [
        build.p(build.bookmark("Total", build.r("ten"))),
        *[build.table(["a"], ["b"], ["c"]), build.p()] * 2,
    ]
    (root / "a.docx").write_bytes(build.word(*blocks, build.p(), build.p()))
    sent = patch(serve())
    failed = {}
    for tool in agent.tools():
        given = {"file": "a.docx", "text": "ten", "patch": sent, "out": tool.name + ".txt", "target": "t1"}
        if tool.name.startswith("docx_read"):
            given["targets"] = [tool.description.split('"')[1]]
        if tool.name == "docx_restore_backup":
            given["name"] = serve()("versions", file="a.docx", action="backup")["backup"]
        answer = agent(tool.name, **{name: given[name] for name in tool.input_schema.get("required", ())})
        if not answer["ok"]:
            failed[tool.name] = answer["message"]
    assert (len(agent.tools()), failed) == (46, {})


@pytest.mark.parametrize("extra", [{"dry_run": False}, {"use": "original"}])
def test_a_named_tool_keeps_its_fixed_arguments(serve, extra):
    answer = serve(docx=True)("docx_dry_run_patchset", file="a.docx", patch=patch(serve()), **extra)
    assert code(answer) == "INVALID_REQUEST"


def test_answers_are_compact_unless_rows_are_asked_for(serve):
    agent = serve()
    read = agent("inspect", file="a.docx", view="text", compact=None)
    assert read["lines"] and "rows" not in read and "schema_version" not in read
    assert "sha256" in agent("inspect", file="a.docx", view="text", compact=None, verbose=True)["fields"]
    insert = {"op": "insert_paragraph_after", "target": "p1", "text": "New"}
    sent = {"revision": read["revision"], "read": read["read"], "operations": [insert]}
    assert agent("apply", file="a.docx", patch=sent, compact=None)["changes"].startswith(
        "insert_paragraph_after p2#"
    )
    assert agent("search", file=".", text="New", compact=None)["done"] == 2


def test_tools_say_whether_they_can_destroy(serve):
    for switches, expected in (({}, False), ({"allow_overwrite": True}, True)):
        hints = {tool.name: tool.annotations for tool in serve(**switches).tools()}["apply"]
        assert (hints.destructive_hint, hints.open_world_hint) == (expected, False)


def test_no_answer_passes_the_byte_limit(serve, root):
    (root / "one").mkdir()
    (root / "one" / "a.docx").write_bytes(
        build.word(*(build.p(f'"付款{n}"' + "方式" * 40) for n in range(200)))
    )
    agent = serve(max_bytes=8000)
    ops = agent("schema")["operations"]["both"].split()[:30]
    for tool, arguments, rest in (
        ("inspect", {"file": "one/a.docx", "view": "text"}, '"next"'),
        ("inspect", {"file": "one", "view": "text"}, '"next"'),
        ("schema", {"ops": ops}, '"more_operations"'),
    ):
        text = agent.result(tool, compact=True, **arguments).content[0].text
        assert 2000 < len(text.encode()) <= 8000 and rest in text


def test_a_call_that_was_cancelled_while_it_waited_does_nothing(serve, root):
    agent = serve(allow_discard=True)
    candidate = agent("apply", file="a.docx", patch=patch(agent))["file"]
    with cancellation.watching(lambda: True):
        result = agent.handlers._call("versions", {"file": "a.docx", "action": "discard"})
    assert "CANCELLED" in result.content[0].text and os.path.lexists(candidate)
