# What tools/benchmark compares gapsim with. It builds these on demand.
add_executable(plain_s4u EXCLUDE_FROM_ALL plain_s4u.cpp)
target_link_libraries(plain_s4u PRIVATE gapsim_algorithms gapsim_transform PkgConfig::SimGrid)

add_executable(on_ns3 EXCLUDE_FROM_ALL on_ns3.cpp)
target_link_libraries(on_ns3 PRIVATE gapsim_algorithms gapsim_transform ns3-core)

add_executable(radio_on_ns3 EXCLUDE_FROM_ALL radio_on_ns3.cpp)
set_target_properties(radio_on_ns3 PROPERTIES CXX_STANDARD 17)  # Some of ns-3's headers are not C++20.
target_link_libraries(radio_on_ns3 PRIVATE ns3-lr-wpan ns3-spectrum ns3-propagation ns3-mobility ns3-network ns3-core)

add_executable(bare_channel EXCLUDE_FROM_ALL bare_channel.cpp)
target_link_libraries(bare_channel PRIVATE gapsim_random)
target_compile_options(bare_channel PRIVATE -O3)
