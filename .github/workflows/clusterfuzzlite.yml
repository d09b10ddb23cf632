name: ClusterFuzzLite
on:
  pull_request:
  schedule:
    - cron: "20 2 * * *" # batch
    - cron: "20 8 * * 0" # prune
  workflow_dispatch:
    inputs:
      mode:
        description: What to run
        type: choice
        options: [batch, prune]
permissions: read-all
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}
jobs:
  fuzz:
    runs-on: ubuntu-latest
    env:
      MODE: >-
        ${{ github.event_name == 'pull_request' && 'code-change'
        || inputs.mode
        || github.event.schedule == '20 8 * * 0' && 'prune'
        || 'batch' }}
    steps:
      - name: Build the targets
        uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: address
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - name: Run the targets
        uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: ${{ env.MODE }}
          sanitizer: address
          fuzz-seconds: ${{ env.MODE == 'batch' && 3600 || 900 }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
