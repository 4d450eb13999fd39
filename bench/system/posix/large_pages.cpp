#include "bench/system/large_pages.hpp"

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <new>

#include <sys/mman.h>

namespace sensebench {
namespace {

#ifdef MADV_HUGEPAGE
class LargePages final : public std::pmr::memory_resource {
  static constexpr std::size_t kPage = std::size_t{2} << 20U;
  /// A smaller block would waste most of its page.
  static constexpr std::size_t kLeast = kPage / 4;

  static std::size_t whole_pages(std::size_t bytes) { return (bytes + kPage - 1) / kPage * kPage; }

  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    if (bytes < kLeast) return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    // A fresh mapping, as memory that has been touched before keeps its small pages. An extra page leaves room to align
    // it.
    const std::size_t size = whole_pages(bytes);
    std::size_t rest = size + kPage;
    void* const mapping = mmap(nullptr, rest, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    void* block = mapping;
    std::align(kPage, size, block, rest);
    if (block != mapping) munmap(mapping, size + kPage - rest);
    munmap(static_cast<std::byte*>(block) + size, rest - size);
    madvise(block, size, MADV_HUGEPAGE);
    return block;
  }

  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    if (bytes < kLeast) return std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
    munmap(block, whole_pages(bytes));
  }

  bool do_is_equal(const std::pmr::memory_resource& other) const noexcept override { return this == &other; }
};
#endif

}  // namespace

void use_large_pages() {
#ifdef MADV_HUGEPAGE
  static LargePages resource;
  std::pmr::set_default_resource(&resource);
#endif
}

}  // namespace sensebench
