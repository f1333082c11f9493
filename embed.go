// Package serbench carries the sources that workers are built from, so that the
// binary needs nothing but the Go toolchain. The command is in cmd/serbench.
package serbench

import (
	"embed"
	"io/fs"
	"path"
	"reflect"
)

//go:embed go.mod go.sum support worker workloads
var sources embed.FS

// Sources returns the part of this module that workers import. Its go.mod pins
// every library and generator.
func Sources() fs.FS { return sources }

// root exists to ask the compiler for this package's import path.
type root struct{}

// ImportPath returns the import path of a folder of this module, or the module's path for "".
// Generated code gets its imports from here, so the path is spelled only in go.mod and in
// import declarations.
func ImportPath(folder string) string { return path.Join(reflect.TypeFor[root]().PkgPath(), folder) }

// WorkerPath returns the import path of a package below the folder "worker".
func WorkerPath(folder string) string { return ImportPath(path.Join("worker", folder)) }

// SupportPath returns the import path of a package below the folder "support".
func SupportPath(folder string) string { return ImportPath(path.Join("support", folder)) }
