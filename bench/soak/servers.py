"""Keeps servers running on one port, and prints each one's process id. It ends when its input closes.

They are forked from a process that has imported everything, so a kill is mended within milliseconds.
"""

import multiprocessing
import sys
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from socket import socket

import uvicorn

from memory.db import keep_finishing_erasures
from memory.management import listen, server_config

SERVERS = 2
SCRIPT = f"import django; django.setup(); from {__name__} import keep_serving; keep_serving()"


def keep_serving() -> None:
    listener, config = listen("127.0.0.1", 0), server_config()
    config.load()
    print(listener.getsockname()[1], flush=True)
    servers = [_start(config, listener) for _ in range(SERVERS)]
    while sys.stdin.fileno() not in wait([sys.stdin.fileno(), *(one.sentinel for one in servers)]):
        servers = [one if one.is_alive() else _start(config, listener) for one in servers]
    for server in servers:
        server.kill()


def _start(config: uvicorn.Config, listener: socket) -> BaseProcess:
    server = multiprocessing.get_context("fork").Process(target=_serve, args=[config, listener])
    server.start()
    print(server.pid, flush=True)
    return server


def _serve(config: uvicorn.Config, listener: socket) -> None:
    keep_finishing_erasures()
    uvicorn.Server(config).run([listener])
