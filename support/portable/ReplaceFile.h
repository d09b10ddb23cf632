/// The one function through which accfuzz writes a file.

#ifndef ACCFUZZ_SUPPORT_PORTABLE_REPLACEFILE_H
#define ACCFUZZ_SUPPORT_PORTABLE_REPLACEFILE_H

#include <string>
#include <system_error>

namespace accfuzz {

/// Afterwards the file is whole or as it was, even on a full disk, and keeps
/// its mode. A link is followed. A device, a pipe or our own standard output is
/// written to and stays what it is.
std::error_code replaceFile(const std::string &path, std::string_view contents);

} // namespace accfuzz

#endif // ACCFUZZ_SUPPORT_PORTABLE_REPLACEFILE_H
