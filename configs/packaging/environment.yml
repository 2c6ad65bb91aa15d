# What building, running and testing stats-profile needs, for machines where you aren't root.
# ./dev uses it when it can't use apt.
name: stats-profile
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc
  - gxx
  - sysroot_linux-64 >=2.28
  - scons
  - pkg-config
  - glib
  - yaml
  - isa-l
  - zstd
  - simdjson
  - elfutils
  - protobuf-c
  - check
  - graphviz
  - librsvg
  # Named by the .pc files of the libraries above.
  - zlib
  - xz
  - bzip2
