"""Our shards, as the webdataset library reads them."""

import webdataset
from conftest import SAMPLES


def test_webdataset_reads_every_sample_whole(spark, tmp_path):
    photo = (SAMPLES / "chelsea.jpg").read_bytes()
    # A key's dots would end it, and a long or non-ASCII name needs a header of its own.
    keys = {"cat": "cat", "cat.1": "cat%2E1", "v1.0/" + "é" * 70: "v1.0/" + "é" * 70}
    expected = {}
    for key, in_shard in keys.items():
        expected[in_shard] = {"jpg": photo, "txt": key.encode(), "cap": b""}
        for extension, content in expected[in_shard].items():
            file = tmp_path / "in" / f"{key}.{extension}"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)

    samples = spark.read.format("ocellus").option("samples", True).load(str(tmp_path / "in"))
    rows = samples.selectExpr("key", "files", "img_resize(files['jpg'], 9, 7) AS png", "3 AS cls")
    writer = rows.coalesce(1).write.format("ocellus").option("format", "tar")
    writer.option("shardSize", 2).save(str(tmp_path / "out"))

    shards = str(tmp_path / "out/part-000-00000-{000..001}.tar")
    read = list(webdataset.WebDataset(shards, shardshuffle=False))
    assert len(read) == len(expected)
    assert {s["__key__"]: {e: s[e] for e in ["jpg", "txt", "cap"]} for s in read} == expected
    decoded = webdataset.WebDataset(shards, shardshuffle=False).decode("pil")
    assert [(s["png"].size, s["cls"]) for s in decoded] == [((9, 7), 3)] * 3

    ours = spark.read.format("ocellus").option("samples", True).load(shards)
    assert [row.key for row in ours.select("key").collect()] == list(keys)
