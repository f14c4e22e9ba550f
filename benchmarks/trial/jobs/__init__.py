"""The trial's jobs, as a person would ask for them, each with a check of its result. A module is a set of eight."""

from jobs import fifth, first, fourth, second, seventh, sixth, third  # noqa: F401
from jobs.declaration import SETS, Job

__all__ = ["SETS", "Job"]
