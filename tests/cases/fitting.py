from docpatch import DocpatchError
from support.contract import Trial, case
from support.layout_faults import SENTENCE, findings


@case("fit_text", "pptx")
def fit_text(driver):
    """Lengthens a text until it overflows, and no further, so that it can be made to fit."""
    rows = [row for row in driver.rows() if row["text"].strip() and row["at"].count("/") <= 2]
    shapes = list(dict.fromkeys("/".join(row["at"].partition("#")[0].split("/")[:2]) for row in rows))
    for target in [shape for shape in shapes if "/sh" in shape][:3]:
        for times in (1, 3, 9, 27):
            rewrite = {"op": "replace_shape_text", "target": target, "text": SENTENCE * times}
            if fix := _fix_after(driver, rewrite):

                def check(driver, target=target):
                    found = [
                        (f["at"].partition("#")[0], f["rule"]) for f in findings(driver, everything=True)
                    ]
                    assert (target, "text_overflow") not in found

                return Trial([rewrite, {"mode": "shrink"} | fix | {"target": target}], check)
    return None


def _fix_after(driver, operation):
    patch = {
        "revision": driver.revision,
        "guard": {"require_preconditions": False},
        "operations": [operation],
    }
    try:
        warnings = driver.document.apply(patch, dry_run=True).get("warnings", [])
    except DocpatchError:  # SmartArt and the like have no text of their own to replace.
        return None
    return next(
        (w.get("fix") for w in warnings if isinstance(w, dict) and w["rule"] == "text_overflow"), None
    )
