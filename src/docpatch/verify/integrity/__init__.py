"""The integrity rules: what Office trips over although the schemas allow it. See docs/verification.md."""

from docpatch.verify.integrity.checks import faults, new_faults
from docpatch.verify.integrity.fault import Fault

__all__ = ["Fault", "faults", "new_faults"]
