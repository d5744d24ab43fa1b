package io.ocellus.image;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;

/**
 * Moves samples of u8 to and from 16 bits, for one thread. Java 17 vectorises no loop that changes
 * the width of its numbers, but its Latin-1 codec does just that with vectors.
 */
public final class Latin1 {
  private final CharsetDecoder decoder = StandardCharsets.ISO_8859_1.newDecoder();
  private final CharsetEncoder encoder = StandardCharsets.ISO_8859_1.newEncoder();

  public void widen(byte[] bytes, int from, char[] chars, int to, int count) {
    decoder.decode(ByteBuffer.wrap(bytes, from, count), CharBuffer.wrap(chars, to, count), false);
  }

  /** The values must be below 256. */
  public void narrow(char[] chars, int from, byte[] bytes, int to, int count) {
    encoder.encode(CharBuffer.wrap(chars, from, count), ByteBuffer.wrap(bytes, to, count), false);
  }
}
