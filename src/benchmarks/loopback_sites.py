"""Many slow and faulty sites on loopback addresses, in a process of their own."""

import asyncio
import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection
from pathlib import Path

DELAY_SECONDS = 0.1
FAULTS = 0.05


def head(status: int, length: int) -> bytes:
    return f"HTTP/1.1 {status} -\r\nContent-Length: {length}\r\n\r\n".encode()


async def serve(photos: list[bytes], hosts: int, parent: Connection) -> None:
    chance = random.Random(0)

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                request = await reader.readuntil(b"\r\n\r\n")
                name = request.split()[1].strip(b"/").removesuffix(b".jpg")
                photo = photos[int(name) % len(photos)] if name.isdigit() else b""
                await asyncio.sleep(DELAY_SECONDS)
                fault = chance.choice(["503", "cut", "reset"]) if chance.random() < FAULTS else ""
                if fault == "cut":
                    writer.write(head(200, len(photo) + 1) + photo[:1000])
                if fault in ("cut", "reset"):
                    break
                writer.write(
                    head(503, 0) if fault else head(200 if photo else 404, len(photo)) + photo
                )
                await writer.drain()
        writer.close()

    addresses = [f"127.1.{number // 250}.{number % 250 + 1}" for number in range(hosts)]
    servers = [await asyncio.start_server(answer, address) for address in addresses]
    parent.send(["http://{}:{}".format(*server.sockets[0].getsockname()) for server in servers])
    await asyncio.Future()


def run(photos: list[Path], hosts: int, parent: Connection) -> None:
    asyncio.run(serve([photo.read_bytes() for photo in photos], hosts, parent))


@contextmanager
def sites(photos: list[Path], hosts: int) -> Iterator[list[str]]:
    """Gives their origins. At each, /NUMBER.jpg is a photo."""
    ours, theirs = Pipe()
    process = Process(target=run, args=(photos, hosts, theirs))
    process.start()
    try:
        yield ours.recv()
    finally:
        process.terminate()
