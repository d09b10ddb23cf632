#!/usr/bin/env bash
exec "$SRC/accfuzz/scripts/oss-fuzz/build" "$@"
