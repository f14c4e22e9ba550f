"""Keeps a file from the office application until each of its risks has been allowed."""

from collections.abc import Collection

from docpatch.errors import DocpatchError
from docpatch.package import risks
from docpatch.package.package import Package


def require_allowed(package: Package, allowed_risks: Collection[str]) -> list[str]:
    """Raise if the file has a risk that is not allowed. Returns the risks that it has."""
    scanned = risks.scan(package)
    found: list[str] = [risk for risk in risks.ACTIVE if risk in scanned]
    if blocked := [risk for risk in found if risk not in allowed_risks]:
        options = " ".join(f"--allow-risk {risk}" for risk in blocked)
        message = (
            f"The file holds {', '.join(blocked)} content, so it was not given to an application. "
            f"If the person agrees, add {options}. Even then nothing is run or fetched."
        )
        raise DocpatchError("RISK_BLOCKED", message, risks=blocked)
    return found
