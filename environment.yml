# The pinned toolchain. wasm/scripts/toolchain.mjs installs it on first use.
name: sessile
channels:
  - conda-forge
dependencies:
  - emscripten=4.0.9
  - eigen=5.0.1
  - cmake
  - ninja
  - ccache
  - gtest
  - clang-tools=21
  - compiler-rt=21
  - nodejs=20
