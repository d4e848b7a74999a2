# An example for .github/workflows/, in a project that has linkdoctor as the submodule tools/linkdoctor.
name: links
on: [push, pull_request]
jobs:
  links:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - run: cmake -S . -B build -G Ninja
      - run: ninja -C build -k 0
      - if: ${{ !cancelled() }}
        uses: ./tools/linkdoctor
        with:
          input: build
          fail-on: warning
          strict: true
