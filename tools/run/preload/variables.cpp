// Undoes the binding of a module's own variables to this library's functions of the same names.

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include <gpuferry/detail/cuda/symbols.hpp>

#include "symbols.hpp"

namespace gpuferry_run {
namespace {

class loaded_module {
 public:
  explicit loaded_module(const dl_phdr_info& info) noexcept
      : base_{info.dlpi_addr}, segments_{info.dlpi_phdr, info.dlpi_phnum} {}

  [[nodiscard]] bool has(Elf64_Word type, std::uintptr_t address) const noexcept {
    return std::ranges::any_of(segments_, [&](const Elf64_Phdr& each) {
      return each.p_type == type && address - base_ - each.p_vaddr < each.p_memsz;
    });
  }

  void rebind_variables() const noexcept {
    const auto* const symbols = table<Elf64_Sym>(DT_SYMTAB);
    const auto* const names = table<char>(DT_STRTAB);
    const std::span all{table<Elf64_Rela>(DT_RELA), entry(DT_RELASZ) / sizeof(Elf64_Rela)};
    for (const Elf64_Rela& each : all.subspan(entry(DT_RELACOUNT))) {
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(each.r_info)];
      if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_shndx != SHN_UNDEF &&
          find_hook(names + symbol.st_name) != nullptr) {
        rebind(base_ + each.r_offset, base_ + symbol.st_value);
      }
    }
  }

 private:
  [[nodiscard]] std::uintptr_t entry(Elf64_Sxword tag) const noexcept {
    const auto found = std::ranges::find(segments_, Elf64_Word{PT_DYNAMIC}, &Elf64_Phdr::p_type);
    const auto* each = found != segments_.end()
                           ? reinterpret_cast<const Elf64_Dyn*>(base_ + found->p_vaddr)
                           : nullptr;
    while (each != nullptr && each->d_tag != DT_NULL && each->d_tag != tag) {
      ++each;
    }
    return each != nullptr && each->d_tag == tag ? each->d_un.d_val : 0;
  }

  /// glibc adds the base only where the dynamic section is writable.
  template <class T>
  [[nodiscard]] const T* table(Elf64_Sxword tag) const noexcept {
    const std::uintptr_t address = entry(tag);
    return reinterpret_cast<const T*>(has(PT_LOAD, address) ? address : base_ + address);
  }

  void rebind(std::uintptr_t slot, std::uintptr_t variable) const noexcept {
    auto& bound = *reinterpret_cast<std::uintptr_t*>(slot);
    if (!gpuferry::detail::has_static_storage(reinterpret_cast<void*>(bound))) {
      return;
    }
    const auto size = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
    const std::uintptr_t page = slot - slot % size;
    if (mprotect(reinterpret_cast<void*>(page), size, PROT_READ | PROT_WRITE) == 0) {
      bound = variable;
      if (has(PT_GNU_RELRO, page + size - 1)) {
        mprotect(reinterpret_cast<void*>(page), size, PROT_READ);
      }
    }
  }

  std::uintptr_t base_;
  std::span<const Elf64_Phdr> segments_;
};

}  // namespace

void rebind_variables_of(const void* code) noexcept {
  // glibc lets one thread at a time into the callback.
  const auto visit = [](dl_phdr_info* info, std::size_t /*size*/, void* address) {
    static constinit std::pair<Elf64_Addr, unsigned long long> last{};
    const loaded_module each{*info};
    if (!each.has(PT_LOAD, reinterpret_cast<std::uintptr_t>(address))) {
      return 0;
    }
    const std::pair now{info->dlpi_addr, info->dlpi_adds};
    if (std::exchange(last, now) != now) {
      each.rebind_variables();
    }
    return 1;
  };
  dl_iterate_phdr(visit, const_cast<void*>(code));
}

}  // namespace gpuferry_run
