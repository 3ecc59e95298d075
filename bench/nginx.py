"""An nginx of our own on loopback, and full handshakes with it."""

import os
import shutil
import socket
import ssl
import subprocess
import time
from collections.abc import Callable, Mapping
from pathlib import Path

NGINX = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin") or "nginx"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
PATIENCE = 30  # seconds


def wait_until(holds: Callable[[], object]) -> None:
    end = time.monotonic() + PATIENCE
    while not holds():
        if time.monotonic() > end:
            raise TimeoutError("nginx did not get there")
        time.sleep(0.01)


class Nginx:
    """Serves `key.pem` and `cert.pem` of its folder, for the name localhost."""

    def __init__(self, folder: Path, workers: int, environment: Mapping[str, str]) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.folder, self.worker_count = folder, workers
        self.log = folder / f"{self.port}.log"
        config = folder / f"{self.port}.conf"
        config.write_text(
            f"daemon off; worker_processes {workers}; pid {self.port}.pid; events {{}}\n"
            f"http {{ access_log off; {' '.join(f'{name}_temp_path {name};' for name in TEMPORARY)}\n"
            f"  server {{ listen 127.0.0.1:{self.port} ssl reuseport; ssl_protocols TLSv1.2 TLSv1.3;\n"
            "    ssl_ecdh_curve X25519;\n"  # as browsers choose, whatever the system prefers
            "    ssl_certificate cert.pem; ssl_certificate_key key.pem; ssl_session_tickets off;\n"
            '    return 200 "$ssl_protocol $pid"; } }\n'
        )
        with self.log.open("w") as log:
            command = [NGINX, "-p", str(folder), "-c", str(config), "-e", "stderr"]
            self.master = subprocess.Popen(command, env=environment, stderr=log)
        wait_until(lambda: self.master.poll() is not None or len(self.workers()) == workers)
        if self.master.poll() is not None:
            raise RuntimeError(self.log.read_text())
        self.client = ssl.create_default_context(cafile=folder / "cert.pem")
        self.client.set_ecdh_curve("X25519")

    def __enter__(self) -> "Nginx":
        return self

    def __exit__(self, *_: object) -> None:
        self.master.terminate()
        self.master.wait()

    def workers(self) -> set[int]:
        listing = subprocess.run(["pgrep", "-P", str(self.master.pid)], capture_output=True, check=False).stdout
        return set(map(int, listing.split()))

    def worker_seconds(self) -> float:
        return sum(int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) for pid in self.workers()) / 1e9

    def shake_hands(self, count: int, version: ssl.TLSVersion = ssl.TLSVersion.TLSv1_3) -> None:
        """Each is a new connection, whose signature this process verifies."""
        self.client.maximum_version = version
        for _ in range(count):
            with socket.create_connection(("127.0.0.1", self.port)) as connection:
                self.client.wrap_socket(connection, server_hostname="localhost").close()
