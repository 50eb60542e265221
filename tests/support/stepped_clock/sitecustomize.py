"""With this folder on PYTHONPATH, `time.time()` is off by the seconds in the file $CLOCK_STEP."""

import mmap
import os
import time
from pathlib import Path

with Path(os.environ["CLOCK_STEP"]).open("rb") as _file:
    _step = mmap.mmap(_file.fileno(), 0, access=mmap.ACCESS_READ)
_time = time.time
time.time = lambda: _time() + int.from_bytes(_step[:8], signed=True)
