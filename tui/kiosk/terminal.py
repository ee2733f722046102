"""Keeping the keyboard from stopping the process, also while no screen is up."""

import signal
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_FROM_THE_KEYBOARD = (signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP)


@contextmanager
def locked_terminal() -> Iterator[None]:
    """Enter before any thread starts, since threads inherit the blocked signals."""
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in _FROM_THE_KEYBOARD}
    # Ignoring is not enough: Textual installs a SIGTSTP handler of its own.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _FROM_THE_KEYBOARD)
    try:
        with _control_keys_off():
            yield
    finally:
        for number in _FROM_THE_KEYBOARD:
            signal.signal(number, signal.SIG_IGN)  # discards any that is pending
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        for number, handler in handlers.items():
            signal.signal(number, handler)


@contextmanager
def _control_keys_off() -> Iterator[None]:
    """No key raises a signal, freezes output or echoes, and none is left over for the shell."""
    if not sys.stdin.isatty():
        yield
        return
    usual, locked = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    locked[tty.LFLAG] &= ~(termios.ISIG | termios.ECHO)
    locked[tty.IFLAG] &= ~termios.IXON
    termios.tcsetattr(sys.stdin, termios.TCSANOW, locked)
    try:
        yield
    finally:
        with suppress(termios.error):  # the terminal may be gone
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, usual)
