# Set the repository's variable TSBENCH_REPOSITORY to the OWNER/NAME that you take tsbench from.
name: test
on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.TSBENCH_REPOSITORY }}
          path: .tsbench
      - name: Install TeX Live
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends \
            texlive-latex-extra texlive-luatex lmodern
      - name: Run the tests under the checker
        run: |
          .tsbench/tsbench check --only ties.sty --only ties.lua \
            --sarif findings.sarif --lcov coverage.info -- l3build check
      - name: Annotate the lines
        if: ${{ !cancelled() && hashFiles('findings.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: findings.sarif
