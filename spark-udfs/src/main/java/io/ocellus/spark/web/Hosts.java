package io.ocellus.spark.web;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hc.core5.net.InetAddressUtils;
import org.jspecify.annotations.Nullable;

/** A list of names, addresses and ranges of addresses. */
final class Hosts {
  private record Range(int addressBytes, BigInteger prefix, int freeBits) {
    boolean has(byte[] address) {
      return address.length == addressBytes
          && new BigInteger(1, address).shiftRight(freeBits).equals(prefix);
    }
  }

  private static final Pattern DOTTED_QUAD =
      Pattern.compile("(%1$s\\.){3}%1$s".formatted("(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)"));

  private static final Hosts GLOBAL = new Hosts("0.0.0.0/0, 2000::/3");

  /** IANA's special ranges, multicast, and the address at which Azure's machines ask their host. */
  private static final Hosts SPECIAL =
      new Hosts(
          "0.0.0.0/8, 10.0.0.0/8, 100.64.0.0/10, 127.0.0.0/8, 168.63.129.16, 169.254.0.0/16,"
              + " 172.16.0.0/12, 192.0.0.0/24, 192.0.2.0/24, 192.88.99.0/24, 192.168.0.0/16,"
              + " 198.18.0.0/15, 198.51.100.0/24, 203.0.113.0/24, 224.0.0.0/3,"
              + " 2001::/23, 2001:db8::/32, 2002::/16, 3fff::/20");

  /** A gateway takes these to the IPv4 address in their last bytes. */
  private static final Hosts NAT64 = new Hosts("64:ff9b::/96");

  private final List<Range> ranges = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private boolean isSound = true;

  /** It leaves out an entry that it cannot read. */
  Hosts(String list) {
    for (String entry : StringUtils.split(list.toLowerCase(Locale.ROOT), ", ")) {
      String[] parts = StringUtils.replaceChars(entry, "[]", "").split("/", 2);
      byte[] address = literal(parts[0]);
      int bits = address == null ? 0 : Byte.SIZE * address.length;
      int fixed = parts.length == 1 ? bits : NumberUtils.toInt(parts[1], -1);
      if (address != null && fixed >= 0 && fixed <= bits) {
        ranges.add(
            new Range(
                address.length, new BigInteger(1, address).shiftRight(bits - fixed), bits - fixed));
      } else if (entry.matches("(\\*?\\.)?[a-z0-9_][a-z0-9._-]*")) {
        names.add(StringUtils.stripStart(entry, "*."));
      } else {
        isSound = false;
      }
    }
  }

  static boolean isList(String list) {
    return new Hosts(list).isSound;
  }

  static boolean isPublic(byte[] address) {
    return NAT64.has(address)
        ? isPublic(Arrays.copyOfRange(address, address.length - Integer.BYTES, address.length))
        : GLOBAL.has(address) && !SPECIAL.has(address);
  }

  boolean has(byte[] address) {
    return ranges.stream().anyMatch(range -> range.has(address));
  }

  /** A name covers those below it. It looks nothing up. */
  boolean has(String host) {
    byte[] address = literal(host);
    return address != null
        ? has(address)
        : names.stream().anyMatch(name -> host.equals(name) || host.endsWith("." + name));
  }

  static boolean isDottedQuad(String host) {
    return DOTTED_QUAD.matcher(host).matches();
  }

  /** Null for a name. */
  private static byte @Nullable [] literal(String host) {
    try {
      return isDottedQuad(host) || InetAddressUtils.isIPv6(host)
          ? InetAddress.getByName(host).getAddress()
          : null;
    } catch (UnknownHostException e) {
      return null;
    }
  }
}
