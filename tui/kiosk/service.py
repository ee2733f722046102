"""Keeping a kiosk up until the operator gives the PIN."""

import asyncio
import gc
import sys
import time
import traceback

import click

from tui.kiosk.app import Kiosk, KioskApp

_SHORTEST_LIFE = 1.0  # seconds, so that an error at every start can't spin


def keep_open(kiosk: Kiosk) -> None:
    """An internal error can leave a Textual app half alive, so each gets a whole new app."""
    gc.freeze()  # modules and catalogs stay for good, so the sweep between visitors skips them
    while sys.stdin.isatty():  # false once the line has hung up
        started = time.monotonic()
        try:
            app = KioskApp(kiosk)
            asyncio.run(app.run_async())
            if app.unlocked:
                return
        except (Exception, asyncio.CancelledError):
            kiosk.log.write(traceback.format_exc())
        click.clear()  # or the operator's shell would show through
        time.sleep(max(started + _SHORTEST_LIFE - time.monotonic(), 0))
