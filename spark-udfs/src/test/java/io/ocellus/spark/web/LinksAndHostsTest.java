package io.ocellus.spark.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import org.apache.hc.core5.http.HttpHost;
import org.junit.jupiter.api.Test;

/** What is judged with no connection made. */
class LinksAndHostsTest {
  @Test
  void onlyGlobalAddressesArePublic() throws IOException {
    String inner =
        "0.0.0.0 10.1.2.3 100.64.0.0 100.127.255.255 127.0.0.1 168.63.129.16 169.254.169.254"
            + " 172.16.0.1 172.31.255.255 192.0.0.192 192.168.1.1 198.19.0.1 224.0.0.1"
            + " 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1"
            + " 2001::1 2002:a00:1:: fc00::1 fd00:ec2::254 fe80::1 ff02::1";
    String outer =
        "1.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255 2600:: 64:ff9b::1.0.0.0";
    for (String address : (inner + " " + outer).split(" ", -1)) {
      assertThat(Hosts.isPublic(InetAddress.getByName(address).getAddress()))
          .as(address)
          .isEqualTo(List.of(outer.split(" ", -1)).contains(address));
    }
  }

  @Test
  void aListHasNamesAddressesAndRanges() {
    Hosts hosts = new Hosts("Shop.test, .cdn.test,10.2.0.0/15,[::1]");
    assertThat(List.of("shop.test", "a.shop.test", "cdn.test", "10.3.255.1", "::1"))
        .allMatch(hosts::has);
    assertThat(List.of("myshop.test", "shop.test.evil.test", "10.4.0.0", "::2", "a.10.2.0.0"))
        .noneMatch(hosts::has);
    assertThat(List.of("10.0.0.0/33", "a.test/8", "http://a.test", "*", "*.", "."))
        .noneMatch(Hosts::isList);
  }

  @Test
  void aUrlIsReadAsPeopleWriteIt() throws IOException {
    assertThat(Link.of(" HTTP://u:p@Bücher.test:80/a b/é%41%zz[1]|.jpg?q=a b#top\r"))
        .hasToString("http://xn--bcher-kva.test:80/a%20b/%C3%A9%41%25zz%5B1%5D%7C.jpg?q=a%20b");
    assertThat(Link.of("http://a.test/\r\nHost: b")).hasToString("http://a.test/%0D%0AHost:%20b");
    Link link = Link.of("https://[::1]:8/a/b?c");
    assertThat(link.follow("../d e")).hasToString("https://[::1]:8/d%20e");
    assertThat(link.follow("?e")).hasToString("https://[::1]:8/a/b?e");
    assertThat(link.follow("//[::2]/f")).hasToString("https://[::2]/f");
    for (String url :
        List.of(
            "",
            "file:///etc/passwd",
            "ftp://a.test/",
            "a.test/b",
            "http://",
            "http://a b/",
            "http://a.test:99999/",
            "http://0177.0.0.1/",
            "http://0x7f.1/",
            "http://2130706433/")) {
      assertThatThrownBy(() -> Link.of(url)).as(url).hasMessageStartingWith("bad url");
    }
  }

  @Test
  void aPasswordIsLeftOutHoweverItIsWritten() {
    for (String user : List.of("u:secret@", "u:se@cret@", "token@", "u:se/cr#et@", "")) {
      assertThat(Link.withoutCredentials("http://" + user + "a.test:8/b.jpg"))
          .isEqualTo("http://a.test:8/b.jpg");
    }
    assertThat(Link.withoutCredentials("https:/u:12#secret@a.test/b")).isEqualTo("a.test/b");
    assertThat(Link.withoutCredentials("http://u:p@a.test:8/b@2x.png"))
        .isEqualTo("http://a.test:8/b@2x.png");
    assertThat(Link.withoutCredentials("http://a.test:8/b@2x.png"))
        .isEqualTo("http://a.test:8/b@2x.png");
  }

  @Test
  void proxiesFollowTheEnvironment() {
    Proxies proxies =
        new Proxies(Map.of("HTTPS_PROXY", "proxy.test:3128", "no_proxy", ".inner.test"));
    assertThat(proxies.of(new HttpHost("https", "a.test"))).hasToString("http://proxy.test:3128/");
    assertThat(proxies.of(new HttpHost("https", "a.inner.test"))).isNull();
    assertThat(proxies.of(new HttpHost("http", "a.test"))).isNull();
    assertThatThrownBy(
            () ->
                new Proxies(Map.of("all_proxy", "socks5://u:secret@proxy.test"))
                    .of(new HttpHost("a.test")))
        .hasMessageContaining("'proxy.test' cannot be used");
  }
}
