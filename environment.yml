name: sessile
channels:
  - conda-forge
dependencies:
  - emscripten=4.0.9
  - eigen=5.0.1
  - cmake
  - ninja
  - clang-tools=21
  - nodejs=20
