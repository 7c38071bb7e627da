# Everything that coopcheck builds against, except volk (see scripts/setup.sh).
# Do not add spirv-headers: it forces an older SPIRV-Tools, which rejects the newest extensions.
name: coopcheck
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libvulkan-headers=1.4.341
  - libvulkan-loader=1.4.341
  - vulkan-validation-layers=1.4.341
  - vulkan-tools=1.4.341
  - glslang=16.6.0
  - spirv-tools=2026.4
  - mesa-lavapipe=26.2.3
  - gtest=1.17.0
  - eigen=5.0.1
  - rapidcheck=2023.4.13
  - cli11=2.7.2
  - fmt=12.2.0
  - nlohmann_json=3.12.0
  - xxhash=0.8.3
  - pugixml=1.15
  - inja=3.5.0
  - re2=2025.11.05
  - reproc-cpp=14.2.8
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - patchelf=0.19.2 # For `cmake --install`.
  - libxml2=2.15.4 # The tests read junit.xml with its xmllint.
