#pragma once

// What can be asked of a GPU without a context.

#include <cuda.h>

#include <cstddef>

namespace gpuferry_sim {

void check_device(int device);
/// The GPU that a location names; host locations are refused.
int device_at(const CUmemLocation& location);

int driver_version();
void get_device_count(int* count);
void get_device_name(char* name, int length, CUdevice device);
void get_device_uuid(CUuuid* uuid, CUdevice device);
void get_device_attribute(int* value, CUdevice_attribute attribute, CUdevice device);
void get_pci_bus_id(char* text, int length, CUdevice device);
void get_total_memory(std::size_t* bytes, CUdevice device);
void can_access_peer(int* capable, CUdevice device, CUdevice peer);
void get_p2p_attribute(int* value, CUdevice_P2PAttribute attribute, CUdevice from, CUdevice to);

}  // namespace gpuferry_sim
