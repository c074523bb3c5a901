import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import tiny
from litmine.encoders.models import fetch_model

# No test may reach a model hub or go through a proxy.
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["no_proxy"] = "127.0.0.1"


@pytest.fixture(scope="session")
def shared():
    if not tiny.SHARED.is_dir():
        pytest.skip("the real data, in a folder `shared` beside the checkout, is absent")
    return tiny.SHARED


@pytest.fixture(scope="session")
def encoder_folder(tmp_path_factory):
    return tiny.save_bert(tmp_path_factory.mktemp("encoder"), "BertForPreTraining")


@pytest.fixture(scope="session")
def answerer_folder(tmp_path_factory):
    return tiny.save_bert(tmp_path_factory.mktemp("answerer"), "BertForQuestionAnswering")


@pytest.fixture(scope="session")
def encoder(encoder_folder, tmp_path_factory):
    record = tmp_path_factory.mktemp("records") / "base.json"
    fetch_model(str(encoder_folder), "embeddings.model", record)
    return record


class Handler(BaseHTTPRequestHandler):
    """Serves `server.files`. Each entry of `server.faults` spoils one request."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers.get("Range")))
        fault = self.server.faults.pop(0) if self.server.faults else None
        content = self.server.files.get(self.path)
        if fault in (200, 202):
            self.send_response(fault)
            self.send_header("Content-Length", "0")
            self.end_headers()
            return
        if isinstance(fault, int) or content is None:
            self.send_error(fault or 404)
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if fault != "no ranges" else 0
        if start and start >= len(content):
            self.send_response(416)
            self.send_header("Content-Range", f"bytes */{len(content)}")
            self.end_headers()
            return
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        self.wfile.write(content[start : len(content) // 2 if fault == "cut" else None])

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.files, running.faults, running.requests = {}, [], []
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.shutdown()
