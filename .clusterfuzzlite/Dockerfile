FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
ARG LLVM_REVISION=llvmorg-22.1.8
# Alone and first, so that a change to accfuzz does not fetch LLVM again.
COPY scripts/oss-fuzz/prepare-image /usr/local/bin/
RUN prepare-image "$LLVM_REVISION"
COPY . $SRC/accfuzz
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/accfuzz
