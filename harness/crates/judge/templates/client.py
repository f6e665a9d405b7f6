"""Carries Gavel's cases to the workers of a Dask scheduler, and their results back.

Dask schedules, and runs again what a lost worker held. `gavel cluster-worker` judges.
Each line on stdin is a batch of orders, and the end of stdin cancels all that is left.
Each line on stdout is `slots N`, `note TEXT`, `error TEXT`, or the number of an order with its result.
"""

# Whatever Dask raises is passed on to Gavel, which shows it.
# ruff: noqa: BLE001

from __future__ import annotations

import asyncio
import json
import logging
import os
import subprocess
import sys
import tempfile
import threading
import time
import uuid
import warnings
from concurrent.futures import Future
from pathlib import Path
from typing import IO, Any

try:
    import dask
    import distributed
except ImportError:
    sys.exit(f"{sys.executable} has no Dask; install it with `pip install distributed`")

CONNECT_SECONDS = 5
# Gavel may end a moment before the worker that is being killed with it.
DYING_SECONDS = 2
# Under this topic, workers ask for the files that they lack.
TOPIC = "gavel"
# A worker builds with the values that these have on this machine.
FLAG_VARIABLES = ("RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS", "CFLAGS", "CXXFLAGS")


class Judge(distributed.WorkerPlugin):
    """The `gavel cluster-worker` that serves this client on one worker."""

    def __init__(self, name: str, greeting: str) -> None:
        self.name = name
        self.greeting = greeting
        self.flags = {name: os.environ[name] for name in FLAG_VARIABLES if name in os.environ}

    def setup(self, worker: Any) -> None:
        self.worker = worker
        self.lock = threading.Lock()
        self.process: subprocess.Popen[bytes] | None = None
        self.waiting: dict[bytes, Future[bytes | None]] = {}
        self.has_ended = False
        self.is_dismissed = False

    def teardown(self, worker: Any) -> None:
        self.is_dismissed = True
        if self.process and self.process.stdin:
            self.process.stdin.close()

    def environment(self) -> dict[str, str]:
        """What Dask sets for its own workers would slow a solution's allocator, among other things."""
        nanny = dask.config.get("distributed.nanny")
        left_out = {*nanny["pre-spawn-environ"], *nanny["environ"], "PYTHONHASHSEED", *FLAG_VARIABLES}
        own = {name: value for name, value in os.environ.items() if not name.startswith("DASK_")}
        return {name: value for name, value in own.items() if name not in left_out} | self.flags

    def start(self) -> IO[bytes]:
        if self.process is None:
            home = Path(self.worker.local_directory, "gavel")
            home.mkdir(exist_ok=True)
            self.stderr = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the process)
            command = ["gavel", "cluster-worker", "--jobs", str(self.worker.state.nthreads)]
            pipe = subprocess.PIPE
            try:
                # In a session of its own, it ends only when its stdin does.
                process = subprocess.Popen(
                    command,
                    cwd=home,
                    env=self.environment(),
                    stdin=pipe,
                    stdout=pipe,
                    stderr=self.stderr,
                    start_new_session=True,
                )
            except OSError as error:
                raise self.fault(f"cannot start `gavel` ({error.strerror}); install it there, on PATH")
            assert process.stdout
            if process.stdout.readline().strip() != self.greeting.encode():
                process.kill()
                raise self.fault("has another version of `gavel`; install the version of this machine there")
            self.process = process
            threading.Thread(target=self.listen, args=[process], daemon=True).start()
        assert self.process.stdin
        return self.process.stdin

    def listen(self, process: subprocess.Popen[bytes]) -> None:
        for line in process.stdout or []:
            kind, _, text = line.partition(b" ")
            if kind == b"wants":
                self.worker.log_event(TOPIC, [self.name, self.worker.address, json.loads(text)])
            elif line.endswith(b"\n"):
                self.waiting.pop(kind).set_result(line)
        process.wait()
        with self.lock:
            self.has_ended = True
        for result in self.waiting.values():
            result.set_result(None)

    def judge(self, order: str) -> bytes:
        result: Future[bytes | None] = Future()
        with self.lock:
            if self.has_ended or self.is_dismissed:
                result.set_result(None)
            else:
                stdin = self.start()
                self.waiting[order.partition(" ")[0].encode()] = result
                try:
                    stdin.write(order.encode() + b"\n")
                    stdin.flush()
                except (OSError, ValueError):
                    pass  # It has ended, which `listen` reports.
        line = result.result()
        if line is not None:
            return line
        if not self.is_dismissed:
            time.sleep(DYING_SECONDS)
        if self.is_dismissed:
            raise distributed.Reschedule()
        self.stderr.seek(0)
        raise self.fault("lost its `gavel`\n" + self.stderr.read().decode(errors="replace"))

    def fault(self, text: str) -> RuntimeError:
        return RuntimeError(f"the worker {self.worker.address} {text}")


def gavel_case(order: str, name: str) -> bytes:
    plugin: Any = distributed.get_worker().plugins.get(name)
    if plugin is None:
        raise distributed.Reschedule()
    return bytes(plugin.judge(order))


def start_gavel(name: str, dask_worker: Any) -> None:
    plugin = dask_worker.plugins[name]
    with plugin.lock:
        plugin.start()


def store_files(contents: dict[str, bytes]) -> None:
    for path, content in contents.items():
        Path(path + ".part").write_bytes(content)
        os.replace(path + ".part", path)


def say(line: bytes) -> None:
    sys.stdout.buffer.write(line)
    sys.stdout.buffer.flush()


def say_error(error: BaseException) -> None:
    is_worded = type(error) is RuntimeError
    say(f"error {json.dumps(str(error) if is_worded else f'Dask failed: {error!r}')}\n".encode())


class Session:
    def __init__(self, client: Any, greeting: str) -> None:
        self.client = client
        self.plugin = Judge(f"gavel-{uuid.uuid4()}", greeting)
        # By their digests.
        self.files: dict[str, str] = {}
        self.tasks: set[asyncio.Task[None]] = set()

    def in_background(self, work: Any) -> None:
        async def reporting() -> None:
            try:
                await work
            except Exception as error:
                say_error(error)

        task = asyncio.ensure_future(reporting())
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    async def prepare_workers(self) -> None:
        if not await self.client.nthreads():
            say(
                b"note waiting for a worker; unless the cluster starts one by itself, run `dask worker ADDRESS`\n"
            )
            # A cluster that grows on demand starts workers only for tasks.
            self.first_task = self.client.submit(abs, 0, pure=False)
            await self.first_task
        versions = await self.client.get_versions()
        own = versions_of(versions["client"])
        for name, theirs in [("the scheduler", versions["scheduler"]), *versions["workers"].items()]:
            if versions_of(theirs) != own:
                raise RuntimeError(
                    f"{name} has {versions_of(theirs)}, but this machine has {own}; make them equal"
                )
        await self.client.register_plugin(self.plugin)
        await self.client.run(start_gavel, self.plugin.name, on_error="raise")
        await self.report_slots()

    async def report_slots(self) -> None:
        while self.client.status == "running":
            say(f"slots {sum((await self.client.nthreads()).values())}\n".encode())
            await asyncio.sleep(1)
        raise RuntimeError("the connection to the scheduler was lost")

    def on_event(self, event: Any) -> None:
        name, worker, wanted = event[1]
        if name == self.plugin.name:
            self.in_background(self.deliver(worker, wanted))

    async def deliver(self, worker: str, wanted: dict[str, str]) -> None:
        contents = {path: Path(self.files[digest]).read_bytes() for digest, path in wanted.items()}
        try:
            await self.client.run(store_files, contents, workers=[worker])
        except Exception:
            # A worker that is gone needs nothing.
            await asyncio.sleep(DYING_SECONDS)
            if worker in await self.client.nthreads():
                raise

    async def report(self, future: Any) -> None:
        try:
            say(await future)
        except distributed.client.FutureCancelledError as error:
            raise RuntimeError(
                f"the scheduler gave up a case ({error.reason}); check that it is still running"
            )

    async def serve(self) -> None:
        self.client.subscribe_topic(TOPIC, self.on_event)
        self.in_background(self.prepare_workers())
        while line := await asyncio.to_thread(sys.stdin.buffer.readline):
            batch = json.loads(line)
            self.files.update(batch["files"])
            for future in self.client.map(gavel_case, batch["orders"], name=self.plugin.name, pure=False):
                self.in_background(self.report(future))

    async def end(self) -> None:
        for task in self.tasks:
            task.cancel()
        await self.client.cancel(list(map(distributed.Future, self.client.futures)))
        await self.client.unregister_worker_plugin(self.plugin.name)


def versions_of(machine: Any) -> str:
    packages = machine["packages"]
    python = ".".join(packages["python"].split(".")[:2])
    return f"Python {python} with distributed {packages['distributed']}"


async def main(address: str, greeting: str) -> None:
    try:
        client = await distributed.Client(address, asynchronous=True, timeout=CONNECT_SECONDS)
    except Exception as error:
        say_error(
            RuntimeError(f"no Dask scheduler answers at {address} ({error}); start one with `dask scheduler`")
        )
        return
    session = Session(client, greeting)
    try:
        await session.serve()
    except Exception as error:
        say_error(error)
    try:
        await session.end()
    finally:
        await client.close()


if __name__ == "__main__":
    logging.disable()
    warnings.simplefilter("ignore")
    asyncio.run(main(*sys.argv[1:]))
