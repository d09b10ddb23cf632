#ifndef ACCFUZZ_CORPUS_CORPUS_H
#define ACCFUZZ_CORPUS_CORPUS_H

#include "generators/grammar/Embedded.h"

namespace accfuzz {

/// `seeds/` and `findings/` of this folder, so that programs need no checkout.
const EmbeddedFiles &embeddedCorpus();

} // namespace accfuzz

#endif // ACCFUZZ_CORPUS_CORPUS_H
