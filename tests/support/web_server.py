"""Serves a folder on a free port of loopback, and prints its address and each request.

A page under test tells it how to behave: /status/502 makes that the answer for page.html, and
/ahead/60 sets its clock that many seconds ahead. A path such as /cue/stop is only printed.
"""

import http.server
import os
import sys
import time

settings = {"status": "200", "ahead": "0", "cue": ""}


class Handler(http.server.SimpleHTTPRequestHandler):
    def date_time_string(self, timestamp: float | None = None) -> str:
        return super().date_time_string(timestamp or time.time() + int(settings["ahead"]))

    def do_GET(self) -> None:
        setting, _, value = self.path[1:].partition("/")
        if setting in settings:
            settings[setting] = value
            self.send_response(204)
            self.end_headers()
        elif self.path.startswith("/page.html") and settings["status"] != "200":
            self.send_error(int(settings["status"]))
        else:
            super().do_GET()


os.chdir(sys.argv[1])
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
