"""An npm registry on loopback, which has only the packages of one folder."""

import base64
import hashlib
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.server.bodies.get(self.path)
        self.send_response(200 if body else 404)
        self.send_header("content-length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


class MockRegistry(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.bodies = {}
        for file in folder.glob("*.tgz"):
            self.publish(file)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def publish(self, file):
        with tarfile.open(file) as archive:
            manifest = json.load(archive.extractfile("package/package.json"))
        name, version, packed = manifest["name"], manifest["version"], file.read_bytes()
        digest = base64.b64encode(hashlib.sha512(packed).digest()).decode()
        manifest["dist"] = {"tarball": f"{self.url}/{file.name}", "integrity": f"sha512-{digest}"}
        listing = {"name": name, "dist-tags": {"latest": version}, "versions": {version: manifest}}
        self.bodies |= {f"/{name}": json.dumps(listing).encode(), f"/{file.name}": packed}

    def close(self):
        self.shutdown()
        self.server_close()
