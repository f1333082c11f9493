// Package support is the home of all the code that serbench copies into users' packages.
//
// An export takes the packages below this folder that it imports, and puts them under its own internal
// folder. A worker links the very same packages, so what is measured is what gets shipped. Two rules
// follow: these packages import nothing else of serbench, and they use nothing
// newer than Go 1.24.
//
//   - adapter has one package for each library that works by reflection.
//   - generated has the helpers that generated adapters call.
//   - compress has one package for each compressor, and bounded decompression.
//   - frame separates records in a batch or a file.
//   - guard validates untrusted input before a decoder sees it.
//   - readback refuses to write a value that would not read back.
//   - typehash detects that a type has changed since its code was generated.
//   - values walks, copies, compares and snapshots values of any type.
package support
