# The three REPLACE-WITH values are placeholders: docs/oss-fuzz.md.
base_os_version: ubuntu-24-04
homepage: REPLACE-WITH-HOMEPAGE
main_repo: REPLACE-WITH-REPOSITORY-URL
primary_contact: REPLACE-WITH-MAINTAINER-EMAIL
language: c++
architectures:
  - x86_64
sanitizers:
  - address
fuzzing_engines:
  - libfuzzer
