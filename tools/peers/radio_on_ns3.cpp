// Periodic broadcasts on a grid, over ns-3's model of IEEE 802.15.4 with unslotted CSMA-CA.
// Usage: radio_on_ns3 ROWS COLUMNS RANGE PERIOD_MS SECONDS. Nodes are 1 apart, and the jitter is half a period.
#include <ns3/core-module.h>
#include <ns3/lr-wpan-module.h>
#include <ns3/mobility-module.h>
#include <ns3/propagation-module.h>
#include <ns3/spectrum-module.h>

#include <iostream>
#include <vector>

namespace {

/// With the headers and the checksum that makes 67 bytes, or 2,144 us on the air.
constexpr std::uint32_t payload_bytes = 50;

struct Totals {
  std::uint64_t frames = 0;
  std::uint64_t received = 0;
};

void count_receipt(Totals* totals, ns3::McpsDataIndicationParams /*from*/,
                   ns3::Ptr<ns3::Packet> /*packet*/) {  // NOLINT(performance-*): ns-3 fixes these types
  ++totals->received;
}

void tick(const ns3::Ptr<ns3::LrWpanMac>& mac, const ns3::Ptr<ns3::UniformRandomVariable>& wait_s,
          Totals* totals) {
  ns3::McpsDataRequestParams request;
  request.m_dstAddr = ns3::Mac16Address("ff:ff");
  mac->McpsDataRequest(request, ns3::Create<ns3::Packet>(payload_bytes));
  ++totals->frames;
  ns3::Simulator::Schedule(ns3::Seconds(wait_s->GetValue()), [=] { tick(mac, wait_s, totals); });
}

}  // namespace

int main(int count, char** words) {
  const std::vector<std::string> arguments(words, std::next(words, count));
  const int rows = std::stoi(arguments[1]);
  const int columns = std::stoi(arguments[2]);
  const double period_s = std::stod(arguments[4]) / 1000;

  // Full power within the range and none beyond it, as in gapsim.
  const auto channel = ns3::CreateObject<ns3::SingleModelSpectrumChannel>();
  channel->AddPropagationLossModel(ns3::CreateObjectWithAttributes<ns3::RangePropagationLossModel>(
      "MaxRange", ns3::DoubleValue(std::stod(arguments[3]))));
  channel->SetAttribute("MaxLossDb", ns3::DoubleValue(200));
  const auto wait_s = ns3::CreateObjectWithAttributes<ns3::UniformRandomVariable>(
      "Min", ns3::DoubleValue(period_s / 2), "Max", ns3::DoubleValue(period_s * 3 / 2));

  Totals totals;
  for (int id = 0; id < rows * columns; ++id) {
    const auto device = ns3::CreateObject<ns3::LrWpanNetDevice>();
    device->SetAddress(ns3::Mac16Address::Allocate());
    device->SetChannel(channel);
    ns3::CreateObject<ns3::Node>()->AddDevice(device);
    const auto place = ns3::CreateObject<ns3::ConstantPositionMobilityModel>();
    const auto [row, column] = std::div(id, columns);
    place->SetPosition({static_cast<double>(column), static_cast<double>(row), 0});
    device->GetPhy()->SetMobility(place);
    device->GetMac()->SetMcpsDataIndicationCallback(ns3::MakeBoundCallback(&count_receipt, &totals));
    ns3::Simulator::Schedule(ns3::Seconds(wait_s->GetValue() - period_s / 2),
                             [=, &totals] { tick(device->GetMac(), wait_s, &totals); });
  }
  ns3::Simulator::Stop(ns3::Seconds(std::stod(arguments[5])));
  ns3::Simulator::Run();
  std::cout << R"({"messages_sent": )" << totals.frames << R"(, "messages_received": )" << totals.received
            << "}\n";
}
