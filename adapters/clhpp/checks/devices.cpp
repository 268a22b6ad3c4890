// Sub-devices, timers, and the queries that identify a device.

#include "oracles.hpp"

namespace checks {

CHECK(SubDevicesReplaceTheListAndKnowTheirParent) {
  const auto ways = device().getInfo<CL_DEVICE_PARTITION_PROPERTIES>();
  device_needs(std::ranges::count(ways, CL_DEVICE_PARTITION_EQUALLY) != 0, "equal partition");
  const std::array<cl_device_partition_property, 3> singly{CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  std::vector<cl::Device> parts(1, device());

  device().createSubDevices(singly.data(), &parts);

  expect_that("the number of parts", parts.size() == of_device<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS),
              "one for each compute unit");
  for (const auto& part : parts) {
    expect_same("a part's parent", part.getInfo<CL_DEVICE_PARENT_DEVICE>()(), device()());
    expect("a part's references", asked<cl_uint>(clGetDeviceInfo, part(), CL_DEVICE_REFERENCE_COUNT), 1);
  }
}

CHECK(HostTimerLiesBetweenTwoOfTheDrivers) {
  cl_ulong before = 0;
  cl_ulong after = 0;
  must(clGetHostTimer(device()(), &before));

  const auto alone = device().getHostTimer();
  const auto paired = device().getDeviceAndHostTimer().second;

  must(clGetHostTimer(device()(), &after));
  expect_that("the times", before <= alone && alone <= paired && paired <= after, "in order");
}

template <cl_device_info query>
void expect_bytes_of_the_c_api(const char* subject, std::size_t size) {
  std::vector<char> plain(size);
  must(clGetDeviceInfo(device()(), query, size, plain.data(), nullptr));

  const auto answer = device().getInfo<query>();

  expect_that(subject, sizeof answer == size && std::memcmp(&answer, plain.data(), size) == 0, "that of the C API");
}

CHECK(UuidsAreTheDrivers) {
  expect_bytes_of_the_c_api<CL_DEVICE_UUID_KHR>("the device's UUID", CL_UUID_SIZE_KHR);
  expect_bytes_of_the_c_api<CL_DRIVER_UUID_KHR>("the driver's UUID", CL_UUID_SIZE_KHR);
}

CHECK(PciAddressIsTheDrivers) {
  expect_bytes_of_the_c_api<CL_DEVICE_PCI_BUS_INFO_KHR>("the address", 4 * sizeof(cl_uint));
}

// The layer answers, so that this runs on a device without the extensions.
CHECK(IdentifiersKeepEachByte) {
  const auto uuid = device().getInfo<CL_DEVICE_UUID_KHR>();
  const auto luid = device().getInfo<CL_DEVICE_LUID_KHR>();
  const auto pci = device().getInfo<CL_DEVICE_PCI_BUS_INFO_KHR>();

  expect_elements("the UUID", Numbers(uuid.begin(), uuid.end()), counting(16, 0));
  expect_elements("the LUID", Numbers(luid.begin(), luid.end()), counting(8, 0));
  expect_elements<cl_uint>("the PCI address", {pci.pci_domain, pci.pci_bus, pci.pci_device, pci.pci_function},
                           {1, 2, 3, 4});
}

}  // namespace checks
