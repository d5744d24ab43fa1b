"""A model's process: loads the model, and runs the batches that `ModelProcess.java` announces."""

import ctypes
import faulthandler
import fcntl
import os
import re
import select
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress

from ocellus_batch import Batch
from ocellus_memory import CardMemory, HostMemory, Memory, hand_over

Model = Callable[[Batch], list[bytes]]

HINT = "\nTake the batch with torch.from_dlpack(batch) or numpy.asarray(batch) first."
PR_SET_PDEATHSIG = 1
F_SETPIPE_SZ, PIPE_BYTES = 1031, 1 << 20
# How PyTorch, JAX, CuPy, TensorFlow, cuBLAS, ONNX Runtime and Python say it.
NO_MEMORY = re.compile(
    "out ?of ?memory|ResourceExhausted|ALLOC_FAILED|(failed to|can't) allocate memory|MemoryError",
    re.IGNORECASE,
)


class Pipes:
    """Takes the standard input and output away from the model, whose prints go to the log."""

    def __init__(self) -> None:
        self.commands, self.replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        # A child that kept these open would hide this process's end from the executor.
        os.register_at_fork(after_in_child=lambda: os.dup2(2, self.replies.fileno()))
        # The card is idle while results wait for room in the pipe.
        with suppress(OSError):
            fcntl.fcntl(self.replies, F_SETPIPE_SZ, PIPE_BYTES)
        self.replies.write(b"\0ocellus model\n")

    def take(self) -> bytes:
        return self.commands.read(int.from_bytes(self.commands.read(4), "big"))

    def send(self, kind: bytes, *body: bytes) -> None:
        self.replies.writelines([(1 + sum(map(len, body))).to_bytes(4, "big"), kind, *body])
        self.replies.flush()

    def answer(self, text: str) -> None:
        self.send(b"A", text.encode(errors="replace"))


class Server:
    def __init__(self, pipes: Pipes, model: Model) -> None:
        self.pipes, self.model = pipes, model
        self.memory: Memory | None = None
        self.most_bytes = sys.maxsize

    def obey(self, command: str, *words: str) -> None:
        if command == "run" and self.memory:
            self.run(Batch(self.memory, int(words[0]), words[1], tuple(map(int, words[2:]))))
        elif command == "read" and isinstance(self.memory, CardMemory):
            self.pipes.answer(bytes(self.memory.read(*map(int, words))).decode(errors="replace"))
        else:
            self.replace_memory(command, int(words[0]))

    def replace_memory(self, kind: str, size: int) -> None:
        self.memory = None
        # A build of PyTorch for the CPU cannot take a batch that is on the card.
        if (
            kind == "card"
            and "torch" in sys.modules
            and not sys.modules["torch"].cuda.is_available()
        ):
            self.pipes.answer("")
            return
        try:
            self.memory = CardMemory(size) if kind == "card" else HostMemory(size, kind == "pinned")
        except OSError:
            if kind != "card":
                raise
            traceback.print_exc()
            self.pipes.answer("")
        else:
            hand_over(self.memory, self.pipes.answer)

    def run(self, batch: Batch) -> None:
        """In parts, once a batch has been too large for the memory."""
        done = 0
        while done < len(batch):
            part = batch.part(done, max(1, self.most_bytes // batch.row_bytes))
            try:
                results = self.model(part)
            except Exception as error:
                if len(part) == 1 or not NO_MEMORY.search(f"{type(error).__name__} {error}"):
                    raise
                self.most_bytes = len(part) // 2 * batch.row_bytes
                print(f"Ocellus halves a batch of {len(part)}, because memory ran out")
                continue
            if self.memory:
                self.memory.finish()
            self.pipes.send(b"R", len(part).to_bytes(4, "little"), *results)
            done += len(part)


def end_with_the_executor(pipes: Pipes) -> None:
    """A thread ends our children too, and Linux ends us if the model never lets a thread run."""

    def watch() -> None:
        pipe = select.poll()
        pipe.register(pipes.commands, select.POLLHUP)
        pipe.poll()
        os.killpg(0, signal.SIGKILL)

    # A group of its own also keeps a notebook's interrupt away.
    os.setpgid(0, 0)
    # SIGHUP is 1, so this handler sets an alarm that gives the thread one second.
    libc = ctypes.CDLL(None)
    libc.signal(signal.SIGHUP, libc.alarm)
    libc.prctl(PR_SET_PDEATHSIG, signal.SIGHUP)
    threading.Thread(target=watch, daemon=True).start()


def main(load: Callable[[list[bytes]], Model]) -> None:
    stdin = sys.stdin.buffer

    def take() -> bytes:
        return stdin.read(int.from_bytes(stdin.read(4), "big"))

    messages = [take() for _ in range(int(take()))]
    pipes = Pipes()
    faulthandler.enable()
    end_with_the_executor(pipes)
    doing = "could not be loaded"
    try:
        server = Server(pipes, load(messages))
        messages.clear()
        doing = "failed"
        pipes.answer("")
        while command := pipes.take():
            server.obey(*command.decode().split())
    except BaseException as error:
        hint = HINT if re.search(r"\bBatch\b", str(error)) else ""
        summary = f"{doing}: {type(error).__name__}: {error}{hint}\n\n{traceback.format_exc()}"
        pipes.send(b"F", summary.encode(errors="replace"))
    os.killpg(0, signal.SIGKILL)
