"""One replacement with adeu, as its README shows; it writes a tracked change. Arguments as for baseline.py."""

import sys
from io import BytesIO
from pathlib import Path

from adeu import ModifyText, RedlineEngine

if __name__ == "__main__":
    _, path, out, old, new = sys.argv[1:]
    engine = RedlineEngine(BytesIO(Path(path).read_bytes()), author="Benchmark")
    if not engine.process_batch([ModifyText(target_text=old, new_text=new)])["edits_applied"]:
        sys.exit("Nothing was replaced.")
    Path(out).write_bytes(engine.save_to_stream().getvalue())
