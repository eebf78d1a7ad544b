"""Runs a builder with the host's socket also at a loopback port, for programs that need a URL."""

import contextlib
import os
import socket
import subprocess
import sys
from threading import Thread

# In the command and the environment this stands for the port's URL, which is not known beforehand.
ORIGIN = "http://tautau.invalid"


def main(address: str, *command: str) -> int:
    listener = socket.create_server(("127.0.0.1", 0))
    Thread(target=_accept, args=(listener, address), daemon=True).start()
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    argv = [word.replace(ORIGIN, url) for word in command]
    env = {name: value.replace(ORIGIN, url) for name, value in os.environ.items()}
    try:
        status = subprocess.call(argv, env=env, stdin=subprocess.DEVNULL)
        return status if status >= 0 else 128 - status  # a signal, as a shell reports it
    except OSError as error:
        print(f"Cannot run {command[0]}: {error.strerror}")
        return 127


def _accept(listener: socket.socket, address: str) -> None:
    while True:
        Thread(target=_join, args=(listener.accept()[0], address), daemon=True).start()


def _join(near: socket.socket, address: str) -> None:
    with near, socket.socket(socket.AF_UNIX) as far, contextlib.suppress(OSError):
        far.connect(address)
        Thread(target=_pour, args=(near, far), daemon=True).start()
        _pour(far, near)


def _pour(source: socket.socket, sink: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(2**16):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
