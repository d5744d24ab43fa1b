package io.ocellus.spark.source;

import java.util.Map;

/**
 * A row of the source: a file, or a member of a shard.
 *
 * @param name its place under the input, as one of the {@link io.ocellus.spark.files.Names}
 */
record Sample(
    String path,
    String key,
    String name,
    long length,
    Content content,
    Map<String, byte[]> sidecars) {}
