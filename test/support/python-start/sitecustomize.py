"""Every Python of the tests runs this first. They live briefly, and would spend a third of it looking for garbage."""

import atexit
import gc

gc.set_threshold(200_000)
atexit.register(gc.freeze)
