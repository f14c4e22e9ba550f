"""Pictures of a Word document's pages."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from docpatch.protocol.model import Model
from docpatch.render import cache, pages, raster
from docpatch.render.applications.interface import Application
from docpatch.render.pages import Pagination

PROGRESS_EVERY = 25

log = logging.getLogger("docpatch")


def draw(
    model: Model, targets: Sequence[str], baseline: Model | None, dpi: int, application: Application
) -> tuple[dict[str, Path], dict[str, Any]]:
    """Each page's PNG in the cache, and facts for the answer. With `baseline`, only pages that it lacks."""
    pagination, chosen = pages.select(model, targets, application)
    wanted = list(dict.fromkeys(page for run in chosen.values() for page in run) or pagination.pages)
    facts: dict[str, Any] = {"pages": len(pagination.pages)}
    if baseline is not None:
        before, after = Pagination(baseline.package, application).page_digests(), pagination.page_digests()
        known = set(before)
        wanted = [page for page in wanted if after[page - 1] not in known]
        facts["baseline_pages"] = len(before)
    pictures = {}
    for done, page in enumerate(wanted, 1):
        name = cache.key(pagination.key, page, dpi) + ".png"
        path = cache.find(name) or cache.store(name, raster.png(raster.picture(pagination.pdf, page, dpi)))
        pictures[f"page{page}"] = path
        if done % PROGRESS_EVERY == 0:
            log.info("Rendered %d of %d pages", done, len(wanted))
    return pictures, facts
