// Package serbench carries the sources that workers are built from, so that the
// binary needs nothing but the Go toolchain. The command is in cmd/serbench.
package serbench

import (
	"embed"
	"io/fs"
)

//go:embed go.mod go.sum worker workloads
var sources embed.FS

// Sources returns the part of this module that workers import. Its go.mod pins
// every library and generator.
func Sources() fs.FS { return sources }
