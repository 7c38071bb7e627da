# The linters. They are apart from ../environment.yml because users do not need them, and their LLVM is not lavapipe's.
name: coopcheck-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  - clang-22 # Has the headers that clang-tidy needs, such as stddef.h.
  - clang-format=22.1.0
  - shellcheck=0.11.0
  - typescript=5.9.3
