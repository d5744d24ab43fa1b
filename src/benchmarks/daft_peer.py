"""The everyday jobs in Daft's own engine, with the same calls of OpenCV or Pillow."""

import os
import shutil
from pathlib import Path
from typing import Any

import cv2
import opencv_peer

# Daft reports its use unless this is set when it is imported.
os.environ["DO_NOT_TRACK"] = "1"
import daft  # noqa: E402


def run(work: opencv_peer.Work, table: Path, output: Path | None) -> None:
    """With no output, the results are made and dropped."""

    def over(files: Any) -> list[list[bytes]]:
        return [work(file.as_buffer()) for file in files.to_arrow()]

    cv2.setNumThreads(1)
    files = daft.DataType.list(daft.DataType.binary())
    function = daft.func.batch(return_dtype=files, batch_size=16)(over)
    results = daft.read_parquet(f"{table}/*").select(function(daft.col("content")))
    if output:
        shutil.rmtree(output, ignore_errors=True)
        results.write_parquet(str(output), compression="none")
    else:
        for _ in results.iter_partitions():
            pass
