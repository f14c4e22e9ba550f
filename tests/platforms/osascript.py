"""Stands in for `osascript` with Word or PowerPoint behind it. It proves nothing about the real ones.

It knows only the statements that docpatch should send, and keeps the application's state in `state.json`.
"""

import json
import os
import re
import shutil
import sys
import time
from pathlib import Path

FOLDER, _, SCRIPT, *ARGUMENTS = sys.argv[1:]
FOLDER = Path(FOLDER)
STATE = json.loads((FOLDER / "state.json").read_text(encoding="utf-8"))
WAYS = json.loads((FOLDER / "behaviour.json").read_text(encoding="utf-8"))


def note(call, **arguments):
    with (FOLDER / "calls.jsonl").open("a", encoding="utf-8") as calls:
        calls.write(json.dumps({"call": call, "pid": os.getpid(), **arguments}) + "\n")


def keep():
    (FOLDER / "state.json").write_text(json.dumps(STATE), encoding="utf-8")


def fail(words, number):
    keep()
    sys.exit(f"12:34: execution error: {words} ({number})")


def open_file(statement, path):
    note("open", statement=statement, path=str(path), mode=path.stat().st_mode & 0o777)
    if "refuse" in WAYS:
        fail("The file is damaged.", -1708)
    if "blocked" in WAYS:
        fail("An error of type -9074 has occurred.", -9074)
    if "crash" in WAYS:
        STATE["running"] = False
        fail("Connection is invalid.", -609)
    STATE["open"].append(f"{path.stem} - Repaired" if "repair" in WAYS else path.name)
    keep()
    if "hang" in WAYS:
        note("hanging")
        time.sleep(600)


def tell(statement):
    if "no consent" in WAYS:
        fail("Not authorized to send Apple events.", -1743)
    STATE["running"] = True
    if statement.startswith("open "):
        return open_file(statement, Path(ARGUMENTS[0]))
    if "name of every" in statement:
        return "\n".join(STATE["open"])
    if "active end page number" in statement:
        return "\n".join(f"{name} {int(name[-1]) + 1}" for name in ARGUMENTS[1:])
    if (
        re.fullmatch(r"save .*(file format format|as save as) PDF", statement)
        and ARGUMENTS[0] in STATE["open"]
    ):
        shutil.copyfile(FOLDER / ("pages.pdf" if "document" in statement else "slide.pdf"), ARGUMENTS[1])
    elif re.fullmatch(r"close \w+ \(item 1 of argv\) saving no", statement):
        STATE["open"].remove(ARGUMENTS[0])
    elif re.fullmatch(r"if \(count \w+\) is 0 then quit", statement):
        STATE["running"] = bool(STATE["open"])
    elif (found := re.fullmatch(r"get (.*)", statement)) and found[1] in STATE["settings"]:
        return STATE["settings"][found[1]]
    elif (found := re.fullmatch(r"set (.*?) to (.*)", statement)) and found[1] in STATE["settings"]:
        note("set", name=found[1], value=found[2])
        STATE["settings"][found[1]] = found[2]
    else:
        fail("Expected end of line.", -2741)
    return None


if SCRIPT.endswith("is running"):
    print(json.dumps(STATE["running"]))
else:
    print(tell(re.search(r'(?s)tell application id "com\.microsoft\.\w+"\n(.*)\nend tell', SCRIPT)[1]) or "")
    keep()
