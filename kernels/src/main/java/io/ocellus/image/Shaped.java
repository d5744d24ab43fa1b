package io.ocellus.image;

/** An image, wherever its pixels are. */
public interface Shaped {
  Shape shape();
}
