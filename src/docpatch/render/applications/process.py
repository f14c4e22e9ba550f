"""Runs LibreOffice in a profile of ours, as a process that never outlives docpatch."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Self

from docpatch.render.applications import installation, jobs
from docpatch.render.applications.profile import Profile

_WATCHDOG = str(Path(__file__).with_name("watchdog.py"))


class Process:
    """If an application already runs in the profile, this hands it the arguments through a pipe and waits."""

    def __init__(self, profile: Profile, arguments: list[str]) -> None:
        program = str(installation.require())
        options = [f"-env:UserInstallation={profile.settings.as_uri()}", "--headless", "--norestore"]
        # Our Python's settings would break the one inside LibreOffice.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        self._watchdog = subprocess.Popen(
            [sys.executable, "-I", "-S", _WATCHDOG, program, *options, "--nolockcheck", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=profile.scratch,
            env=environment | dict.fromkeys(["TMPDIR", "TMP", "TEMP"], str(profile.scratch)),
            start_new_session=True,  # A signal to our process group must not stop the watchdog's work.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def has_ended(self, wait_s: float = 0) -> bool:
        return jobs.has_ended(self._watchdog, wait_s)

    def wait(self) -> None:
        jobs.wait(self._watchdog, "LibreOffice")

    def end(self) -> None:
        if self._watchdog.stdin:
            self._watchdog.stdin.close()
        self._watchdog.wait()
