"""unreliable_proxy.py URL: serves the judge at URL on a free port, and prints its own URL.

Under /busy it refuses three requests out of four. Under /lossy it drops a batch's last case.
Under /broken it cuts two replies out of three, one before its head and one in its body.
"""

import itertools
import json
import sys
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer

refusals = itertools.cycle([408, 502, 503, None])
cuts = itertools.cycle(["head", "body", None])


class Proxy(BaseHTTPRequestHandler):
    def forward(self) -> None:
        _, mode, path = self.path.split("/", 2)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))) or None
        status, reply = next(refusals) if mode == "busy" else None, b""
        if mode == "lossy" and body:
            batch = json.loads(body)
            body = json.dumps({**batch, "cases": batch["cases"][:-1]}).encode()
        if status is None:
            reply = urllib.request.urlopen(f"{sys.argv[1]}/{path}", body).read()
        cut = next(cuts) if mode == "broken" else None
        if cut == "head":
            return
        self.send_response(status or 200)
        self.send_header("Content-Length", str(len(reply)))
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(reply[:10] if cut else reply)

    do_GET = do_POST = forward


server = HTTPServer(("127.0.0.1", 0), Proxy)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
