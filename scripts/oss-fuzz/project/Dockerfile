FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
ARG ACCFUZZ_REPOSITORY=REPLACE-WITH-REPOSITORY-URL
ARG LLVM_REVISION=llvmorg-22.1.8
RUN git clone --depth 1 "$ACCFUZZ_REPOSITORY" $SRC/accfuzz
RUN $SRC/accfuzz/scripts/oss-fuzz/prepare-image "$LLVM_REVISION"
COPY build.sh $SRC/
WORKDIR $SRC/accfuzz
