import gc
import os
import sys


def run() -> None:
    """A command is over before garbage matters. Looking for it, and tidying up at the end, take a fifth of its time."""
    gc.disable()
    from plugin_server.cli.main import main

    try:
        main(prog_name="cockpit")
    except SystemExit as ending:
        if ending.code:
            raise
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)


if __name__ == "__main__":
    run()
