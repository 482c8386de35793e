"""A local stand-in for an OpenAI-compatible server, which replies as a test tells it to."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", **message):
    message = {"role": "assistant", "content": content, **message}
    return {"choices": [{"message": message, "finish_reason": finish_reason}]}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": dict(self.headers), **body})
        reply = self.server.reply(body)
        if isinstance(reply, dict):
            reply = [json.dumps(reply).encode()]
        with suppress(ConnectionError):
            self.send_response(self.server.status)
            self.send_header("Content-Type", "application/json")
            for name, value in self.server.reply_headers.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in reply:
                self.wfile.write(chunk)

    def log_message(self, *arguments):
        pass


@contextmanager
def chat_server():
    """Set `reply` to a function of the request's body, which returns a JSON object or chunks of bytes."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.status, server.reply_headers = [], 200, {}
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
