#include "plugin.hpp"

namespace gf = gpuferry;
using gpuferry_test::plugin;

constexpr plugin operations{
    .allocate =
        [](std::size_t size, gf::stream_ref stream, bool from_pool) {
          return from_pool ? plugin::buffer(size, stream) : plugin::buffer(size, stream.device());
        },
    .upload = [](plugin::buffer& dst, const plugin::host_bytes& src,
                 gf::stream_ref stream) { gf::copy(dst, src, stream); },
    .download_async =
        [](plugin::host_bytes& dst, const plugin::buffer& src, gf::stream_ref stream) {
          gf::copy(dst, src, stream, {.pageable = gf::pageable::async});
        },
    .destroy = [](plugin::buffer) {},
    .trim = [] { gf::trim(); },
    .settings = [] { return gf::current_settings(); },
    .configure = [](const gf::settings& chosen) { gf::configure(chosen); },
};

// Each form has its own name, so that one library can hold both.
#ifdef GPUFERRY_COMPILED
#define PLUGIN_NAME gpuferry_compiled_plugin
#else
#define PLUGIN_NAME gpuferry_header_only_plugin
#endif

extern "C" [[gnu::visibility("default")]] const plugin* PLUGIN_NAME() { return &operations; }
