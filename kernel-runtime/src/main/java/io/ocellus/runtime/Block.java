package io.ocellus.runtime;

/** Memory that a {@link Pool} can hold. Closing it frees it. */
public interface Block extends AutoCloseable {
  long bytes();

  @Override
  void close();
}
