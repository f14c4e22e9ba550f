"""The `render` command: PNG of slides, shapes and pages."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.package.package import Package
from docpatch.protocol.model import Model
from docpatch.render import cache, office, omissions, raster, risk_gate
from docpatch.render import sheet as contact_sheet
from docpatch.store import files
from docpatch.store.failures import writing

DPI = range(10, 1201)


def render(
    model: Model,
    targets: Sequence[str],
    *,
    baseline: Model | None,
    changed: bool,
    out: Path | None,
    dpi: int = 96,
    sheet: bool = False,
    allowed_risks: Collection[str],
    overwrite: bool,
    application: str | None = None,
) -> dict[str, Any]:
    """`images` are the PNG files, and `at` is what each shows. Without a baseline, everything has changed."""
    if dpi not in DPI:
        raise DocpatchError("INVALID_REQUEST", f"dpi is a whole number from {DPI[0]} to {DPI[-1]}.")
    package = model.package
    risks = risk_gate.require_allowed(package, allowed_risks)
    against = baseline if changed else None
    if package.format == "word":
        from docpatch.render.page_pictures import draw

        if against is not None:  # Pages are compared by their pixels, so the application reads both files.
            risk_gate.require_allowed(against.package, allowed_risks)
    else:
        from docpatch.render.slide_pictures import draw
    chosen = office.choose(package.format, application)
    pictures, facts = draw(model, targets, against, dpi, chosen)
    at, names = list(pictures), [address.replace("/", "-") for address in pictures]
    images = list(pictures.values())
    if sheet:
        runs = [at[start : start + contact_sheet.TILES] for start in range(0, len(at), contact_sheet.TILES)]
        images = [_sheet({address: pictures[address] for address in run}) for run in runs]
        at, names = [" ".join(run) for run in runs], [f"sheet{n}" for n in range(1, len(runs) + 1)]
    if out is not None:
        images = _deliver(package, dict(zip(names, images, strict=True)), out, overwrite=overwrite)
    cache.trim(keep=set(images))
    answer = {"images": [str(image) for image in images], "at": at, **facts, "application": chosen.name}
    if warnings := omissions.of(package, risks, chosen):
        answer["warnings"] = warnings
    return answer


def _sheet(pictures: dict[str, Path]) -> Path:
    name = cache.key("sheet", [(at, path.name) for at, path in pictures.items()]) + ".png"
    return cache.find(name) or cache.store(name, raster.png(contact_sheet.draw(pictures)))


def _deliver(package: Package, images: dict[str, Path], out: Path, *, overwrite: bool) -> list[Path]:
    folder = files.resolve(out)
    if files.is_file(folder):
        raise DocpatchError("OUTPUT_EXISTS", f"{folder} is a file. Give --out a folder.", file=str(folder))
    copies = {folder / f"{name}.png": image for name, image in images.items()}
    for path in copies:
        files.check_output(path, overwrite=overwrite)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    like = package.archive.source if isinstance(package.archive.source, Path) else None
    for path, image in copies.items():
        files.write_output(path, image.read_bytes(), overwrite=overwrite, like=like)
    return list(copies)
