"""`bivar app`."""

import gc
import sys
from contextlib import suppress
from typing import Annotated

from bivar.cli.commands import option
from bivar.core.errors import BivarError


def app(
    port: Annotated[
        int | None,
        option("Options", "Without it: 8765, or any free port.", metavar="N"),
    ] = None,
    host: Annotated[
        str, option("Options", "0.0.0.0 shares the app with your network.", metavar="ADDRESS")
    ] = "127.0.0.1",
    browser: Annotated[bool, option("Options", "Open the app in your browser.")] = True,
) -> None:
    """Open the web app: analyse, solve, simulate and practise."""
    import threading
    import webbrowser

    from bivar.web.guard import is_loopback
    from bivar.web.server import create_server, find_address, listen

    if port is not None and not 0 <= port <= 65535:
        raise BivarError(f"--port is {port}; give a number from 0 to 65535.")
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        server, url = create_server(listener, host), find_address(listener)
        gc.freeze()  # Or half the time of reading a long file goes on collecting garbage.
        gc.set_threshold(100_000)  # Unlike the other commands, this one lasts.
        print(f"bivar is at {url} (Ctrl+C stops it)", flush=True)
        if not is_loopback(host):
            print(
                "Anyone who can reach this computer can use the app at its address, on that port. "
                "The connection is not encrypted.",
                file=sys.stderr,
            )
        if browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server.run([listener])
