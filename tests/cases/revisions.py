import re

from cases.text import wordy
from support.contract import Trial, case

MARKS = re.compile(
    rb"<(?!a:)\w+:(?:ins|del|delText|delInstrText|move(?:From|To)\w*|\w+(?:Pr|PrEx|Grid)Change|numberingChange"
    rb"|cell(?:Ins|Del|Merge)|customXml\w+Range\w+)[\s/>]"
)


def marks_left(members):
    return {name for name, data in members.items() if name.startswith("word/") and MARKS.search(data)}


def settling(op):
    def make(driver):
        if not driver.rows("revisions"):
            if not (found := wordy(driver)):
                return None
            # One letter has one formatting, so that plain text can replace it.
            start, length = found[2][0], len(found[1][0].encode("utf-16-le")) // 2
            replacing = {
                "op": "replace_text_range",
                "target": found[0],
                "range": [start, start + length],
                "text": "Tracked words",
            }
            driver.apply(replacing, track={"author": "Counsel"})
        text = "".join(driver.texts())
        is_ours = "Tracked words" in text

        def check(driver):
            assert not marks_left(driver.members) and not driver.rows("revisions")
            if is_ours:
                assert ("Tracked words" in "".join(driver.texts())) == (op == "accept_revisions")

        return Trial([{"op": op}], check)

    case(op, "docx")(make)


settling("accept_revisions")
settling("reject_revisions")


@case("set_track_changes", "docx")
def set_track_changes(driver):
    def is_on(driver):
        switch = rb"<\w+:trackRevisions(?![^>]*(?:false|off|\"0))"
        return any(
            re.search(switch, data)
            for name, data in driver.members.items()
            if re.match("word/settings", name)
        )

    wanted = not is_on(driver)

    def check(driver):
        assert is_on(driver) == wanted

    return Trial([{"op": "set_track_changes", "enabled": wanted}], check)
