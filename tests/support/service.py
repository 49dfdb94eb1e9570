import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Service:
    """A web server on loopback that can be stopped, and started again on its port."""

    def __init__(self, tls=None):
        self.status, self.body, self.headers = 200, b"Welcome to the shop", {}
        self.before_answering = lambda: None
        self.asked = []
        self.port, self._tls, self._server = 0, tls, None
        self.start()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def start(self):
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                service.asked.append(self.path)
                service.before_answering()
                with suppress(OSError):
                    self.send_response(service.status)
                    for header in service.headers.items():
                        self.send_header(*header)
                    self.end_headers()
                    body = service.body
                    self.wfile.writelines([body] if isinstance(body, bytes) else body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self.port = self._server.server_port
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        if server := self._server:
            self._server = None
            server.shutdown()
            server.server_close()
