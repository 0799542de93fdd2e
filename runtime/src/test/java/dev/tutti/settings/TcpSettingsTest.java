package dev.tutti.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tutti.TuttiException;
import java.net.InetAddress;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TcpSettingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          auto               | eth0     | 10.0.0.1     | true
          eth0               | eth0     | 10.0.0.1     | true
          eth0               | eth0.100 | 10.0.0.1     | false
          ' ib0 , eth0.100 ' | eth0.100 | 10.0.0.1     | true
          10.0.0.0/23        | eth0     | 10.0.1.255   | true
          10.0.0.0/23        | eth0     | 10.0.2.0     | false
          10.0.0.77/24       | eth0     | 10.0.0.1     | true
          10.0.0.1           | eth0     | 10.0.0.1     | true
          10.0.0.1           | eth0     | 10.0.0.0     | false
          0.0.0.0/0          | eth0     | fd00::1      | false
          FD00::/64          | eth0     | fd00::1      | true
          fd00::/64          | eth0     | fd00:0:0:1:: | false
          ^docker0,virbr0    | virbr0   | 10.0.0.1     | false
          ^docker0,^virbr0   | virbr0   | 10.0.0.1     | false
          ^docker0,virbr0    | eth0     | 10.0.0.1     | true
          """)
  void aChoiceIsReadAsPeopleTypeIt(String list, String name, String address, boolean allowed) {
    InterfaceChoice choice = Settings.of(Map.of("TUTTI_TCP_INTERFACE", list)).tcpInterfaces();
    assertThat(choice.allows(name, InetAddress.ofLiteral(address))).isEqualTo(allowed);
    assertThat(InterfaceChoice.parse(choice.toString())).isEqualTo(choice);
  }

  @ParameterizedTest
  @CsvSource({"any, 0, 0", "5000, 5000, 5000", "1-65535, 1, 65535", "' 50 - 60 ', 50, 60"})
  void portsAreARangeOrOne(String text, int low, int high) {
    assertThat(Settings.of(Map.of("TUTTI_TCP_PORTS", text)).tcpPorts())
        .isEqualTo(new PortRange(low, high));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "::",
        "::1",
        "fd00::",
        "1:0:2:3:4:5:6:7",
        "1:0:0:2::3",
        "1::2:0:0:3:4",
        "10.0.0.1"
      })
  void anAddressIsShownInItsShortestForm(String text) {
    assertThat(Subnet.text(InetAddress.ofLiteral(text))).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TUTTI_TCP_INTERFACE | eth0,^eth1      | before the whole list
          TUTTI_TCP_INTERFACE | eth0,,eth1      | such as eth0,10.0.0.0/24
          TUTTI_TCP_INTERFACE | ^               | such as eth0,10.0.0.0/24
          TUTTI_TCP_INTERFACE | eth0 eth1       | such as eth0,10.0.0.0/24
          TUTTI_TCP_INTERFACE | eth*            | whole name
          TUTTI_TCP_INTERFACE | 10.1/16         | not a subnet
          TUTTI_TCP_INTERFACE | 10.0.0.256      | not a subnet
          TUTTI_TCP_INTERFACE | example.a.b.c/8 | not a subnet
          TUTTI_TCP_INTERFACE | fe80::1%lo      | not a subnet
          TUTTI_TCP_INTERFACE | 10.0.0.0/33     | from 0 to 32
          TUTTI_TCP_INTERFACE | fd00::/129      | from 0 to 128
          TUTTI_TCP_PORTS     | 0               | from 1 to 65535
          TUTTI_TCP_PORTS     | 60000-70000     | from 1 to 65535
          TUTTI_TCP_PORTS     | 6000-5000       | the lower first
          TUTTI_TCP_PORTS     | 5000:6000       | such as 50000-50100
          TUTTI_TCP_PORTS     | 99999999999     | such as 50000-50100
          """)
  void aMistakeNamesTheVariableAndTheRemedy(String name, String value, String remedy) {
    assertThatExceptionOfType(TuttiException.class)
        .isThrownBy(() -> Settings.of(Map.of(name, value)))
        .withMessageContainingAll(name, remedy);
  }
}
