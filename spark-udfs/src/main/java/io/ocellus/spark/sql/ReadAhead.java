package io.ocellus.spark.sql;

import io.ocellus.engine.Row;
import io.ocellus.schedule.HeapNeed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Rows with the files that they will read put among their inputs, where the engine counts them
 * against the heap. Neighbouring rows that name one file share one read.
 */
final class ReadAhead<T> implements Iterator<Row<T>>, AutoCloseable {
  /** Rows that read nothing wait too, and may be large. */
  private static final int MOST_ROWS = 1024;

  private static final long MOST_BYTES = 8 << 20;

  private record Want(UTF8String path, int position) {}

  private record Waiting<T>(Row<T> row, List<Want> wants, long bytes) {}

  private final Iterator<Row<T>> rows;
  private final List<WantedFiles> wanted;
  private final long expectedRows;
  private final Fetcher fetcher = new Fetcher();
  private final Deque<Waiting<T>> waiting = new ArrayDeque<>();
  private Set<UTF8String> lastAsked = Set.of();
  private Map<UTF8String, Object> lastTaken = Map.of();
  private @Nullable Exception sourceFailure;
  private long waitingBytes;
  private long given;

  ReadAhead(Iterator<Row<T>> rows, List<WantedFiles> wanted, long expectedRows) {
    this.rows = rows;
    this.wanted = wanted;
    this.expectedRows = expectedRows;
  }

  /** A failure met while reading ahead counts only once the rows before it have been taken. */
  @Override
  public boolean hasNext() {
    try {
      while (sourceFailure == null && (waiting.isEmpty() || hasRoom()) && rows.hasNext()) {
        ask(rows.next());
      }
    } catch (Exception e) {
      sourceFailure = e;
    }
    if (waiting.isEmpty()) {
      close();
      if (sourceFailure != null) {
        ExceptionUtils.<RuntimeException>rethrow(sourceFailure);
      }
    }
    return !waiting.isEmpty();
  }

  @Override
  public Row<T> next() {
    Waiting<T> first = waiting.remove();
    waitingBytes -= first.bytes();
    given++;
    Map<UTF8String, Object> taken = new HashMap<>();
    Map<Integer, Map<UTF8String, Object>> inputs = new HashMap<>();
    for (Want want : first.wants()) {
      inputs
          .computeIfAbsent(want.position(), unused -> new HashMap<>())
          .put(want.path(), taken.computeIfAbsent(want.path(), this::take));
    }
    inputs.forEach((position, files) -> first.row().values()[position] = pairs(files));
    lastTaken = taken.isEmpty() ? lastTaken : taken;
    return first.row();
  }

  @Override
  public void close() {
    fetcher.close();
  }

  /** Past the rows that are expected, it reads at most as many again as it has given. */
  private boolean hasRoom() {
    return fetcher.hasRoom()
        && waiting.size() < MOST_ROWS
        && waitingBytes < MOST_BYTES
        && given + waiting.size() < (given < expectedRows ? expectedRows : 2 * given);
  }

  private void ask(Row<T> row) {
    List<Want> wants = new ArrayList<>();
    Set<UTF8String> asked = new HashSet<>();
    for (WantedFiles files : wanted) {
      for (UTF8String path : files.in(row.values()).toList()) {
        wants.add(new Want(path, files.position()));
        if (asked.add(path) && !lastAsked.contains(path)) {
          fetcher.add(files.stores(), path.toString());
        }
      }
    }
    lastAsked = asked.isEmpty() ? lastAsked : asked;
    long bytes = row.carriedBytes() + HeapNeed.bytes(row.values());
    waiting.add(new Waiting<>(row, wants, bytes));
    waitingBytes += bytes;
  }

  private Object take(UTF8String path) {
    try {
      Object known = lastTaken.get(path);
      return known == null ? fetcher.take() : known;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Object[] pairs(Map<UTF8String, Object> files) {
    return files.entrySet().stream()
        .flatMap(file -> Stream.of(file.getKey(), file.getValue()))
        .toArray();
  }
}
