name: LLVM main
on:
  schedule:
    - cron: "40 4 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Let apt find the repositories
        run: apt-get update
      - name: Build against main, and run the short tests
        run: .ci/main
