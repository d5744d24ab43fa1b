package io.ocellus.codec;

/**
 * What a file's header says. The size is that of the upright picture.
 *
 * @param channels as stored; a palette counts as the colours it holds
 * @param bits of one stored sample
 */
public record ImageInfo(String format, int width, int height, int channels, int bits) {}
