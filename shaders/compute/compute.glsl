// Compute shaders are used only if the driver has these extensions.
#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require

const uint GROUP_SIZE = 256u;
const uint OMITTED_KEY = 0xffffffffu;

layout(local_size_x = 256) in;
