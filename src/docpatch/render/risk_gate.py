"""Keeps a file from the office application while its stripped copy has a risk that was not allowed."""

from collections.abc import Collection

from docpatch.errors import DocpatchError
from docpatch.package import risks
from docpatch.package.package import Package
from docpatch.render import copies


def require_allowed(package: Package, allowed_risks: Collection[str]) -> list[str]:
    """Raise if a risk that is not allowed survives in the copy. Returns the risks that the file itself has."""
    scanned = risks.scan(package)
    found: list[str] = [risk for risk in risks.ACTIVE if risk in scanned]
    if blocked := [risk for risk in found if risk not in allowed_risks]:
        slides = package.related(package.main, "slide")
        with Package(copies.Copy(package, slides=slides).to_bytes()) as stripped:
            left = risks.scan(stripped)
        blocked = [risk for risk in blocked if risk in left]
    if blocked:
        options = " ".join(f"--allow-risk {risk}" for risk in blocked)
        message = (
            f"The file holds {', '.join(blocked)} content, so it was not given to an application. "
            f"If the person agrees, add {options}. Even then nothing is run or fetched."
        )
        raise DocpatchError("RISK_BLOCKED", message, risks=blocked)
    return found
