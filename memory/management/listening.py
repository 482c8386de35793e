"""The socket and the HTTP server's options."""

import socket

import uvicorn
from django.core.management import CommandError


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from error
    # Connections inherit this. Without it, each reply on a kept-alive one waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_config() -> uvicorn.Config:
    return uvicorn.Config(
        "emrsite.asgi:application",
        http="emrsite.connections:TimedConnection",
        lifespan="off",
        # A page's URL holds the question.
        access_log=False,
        log_config=None,
    )
