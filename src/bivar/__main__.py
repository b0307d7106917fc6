"""The process behind `bivar` and `python -m bivar`."""

import atexit
import gc
import os


def main() -> None:
    """Run the command, with the interpreter set for a process that mostly imports."""
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)  # Nothing is gained by collecting on the way out.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin; we have our own.
    from bivar.cli.main import run

    run()


if __name__ == "__main__":
    main()
