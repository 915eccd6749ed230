"""Every Python of the tests runs this first. They live briefly, and would spend a third of it looking for garbage."""

import atexit
import gc
import os
import sys

gc.set_threshold(200_000)
atexit.register(gc.freeze)

if "WARM_PYTHON" in os.environ and sys.orig_argv[1:] == ["-m", "gymsmith_learner"]:
    from warm import hand_over

    hand_over(os.environ["WARM_PYTHON"])
