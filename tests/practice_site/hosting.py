"""A web host whose traffic a test can read, and which it can take off the network."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

# Resolves once the browser holds the whole site, and serves this page's requests from it.
KEPT = """new Promise((resolve, reject) => {
  setTimeout(reject, 180_000, Error("the browser has not kept the site"));
  const workers = navigator.serviceWorker;
  if (workers.controller) resolve();
  workers.oncontrollerchange = () => resolve();
})"""


class _Handler(SimpleHTTPRequestHandler):
    def handle(self):
        if self.server.is_reachable:
            super().handle()

    def do_GET(self):
        if self.server.lacks and self.server.lacks in self.path:
            self.server.admits_it.wait()
            self.send_error(404)
        else:
            super().do_GET()

    def copyfile(self, source, outputfile):
        self.server.sent.append((self.path.partition("?")[0], len(content := source.read())))
        outputfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def hosted(folder):
    """`sent` has the path and size of each file that the host has sent.

    A request for the file that it `lacks` waits until `admits_it` is set.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as host:
        host.is_reachable, host.sent = True, []
        host.lacks, host.admits_it = "", threading.Event()
        host.address = f"http://127.0.0.1:{host.server_port}/"
        threading.Thread(target=host.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield host
        finally:
            host.admits_it.set()
            host.shutdown()
