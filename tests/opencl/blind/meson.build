blind_loader = shared_library(
  'OpenCL',
  'loader.c',
  dependencies: [opencl_headers, libdl],
  soversion: 1,
)
opening_user = executable(
  'opening-user',
  'user.c',
  dependencies: [opencl_headers, libdl],
  export_dynamic: true,
)

# With the old kind of rpath, which wins over LD_LIBRARY_PATH.
linked_user = executable(
  'linked-user',
  'user.c',
  link_with: blind_loader,
  link_args: ['-Wl,--disable-new-dtags', '-Wl,--no-as-needed', blind_loader.full_path()],
  dependencies: [opencl_headers, libdl],
)
