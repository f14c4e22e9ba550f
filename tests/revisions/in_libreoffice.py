"""Accepts or rejects all changes in LibreOffice, and saves each result. Run by a Python that has `uno`.

Arguments: a profile folder, then for each job "accept" or "reject", the file to read and the file to write.
"""

import subprocess
import sys
import time
import uuid
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException

COMMANDS = {"accept": ".uno:AcceptAllTrackedChanges", "reject": ".uno:RejectAllTrackedChanges"}


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(600):
        try:
            return resolver.resolve(f"uno:{pipe};urp;StarOffice.ComponentContext")
        except NoConnectException:
            time.sleep(0.2)
    raise SystemExit("LibreOffice did not start.")


def main(profile, *jobs):
    pipe = f"pipe,name=docpatch{uuid.uuid4().hex}"
    options = [
        "--headless",
        "--norestore",
        f"-env:UserInstallation={Path(profile).as_uri()}",
        f"--accept={pipe};urp;",
    ]
    office = subprocess.Popen(["soffice", *options])
    context = connect(pipe)
    desktop, dispatcher = (
        context.ServiceManager.createInstanceWithContext(f"com.sun.star.frame.{name}", context)
        for name in ("Desktop", "DispatchHelper")
    )
    try:
        for action, source, out in zip(jobs[::3], jobs[1::3], jobs[2::3], strict=True):
            document = desktop.loadComponentFromURL(
                Path(source).as_uri(), "_blank", 0, (PropertyValue("Hidden", 0, True, 0),)
            )
            dispatcher.executeDispatch(
                document.getCurrentController().getFrame(), COMMANDS[action], "", 0, ()
            )
            document.storeToURL(Path(out).as_uri(), (PropertyValue("FilterName", 0, "MS Word 2007 XML", 0),))
            document.close(True)
    finally:
        desktop.terminate()
        office.wait()


main(*sys.argv[1:])
