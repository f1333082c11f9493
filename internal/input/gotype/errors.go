package gotype

import (
	"errors"
	"fmt"
	"go/version"
	"strings"
)

// A LoadError says that the package of a Ref can't be had.
type LoadError struct {
	Ref Ref
	Err error
}

func (e *LoadError) Error() string { return e.Err.Error() }
func (e *LoadError) Unwrap() error { return e.Err }

// A NotFoundError says that a package has no such name.
type NotFoundError struct {
	Ref
	What   string   // "type", "function" or "variable"
	Others []string // those that it does have
}

func (e *NotFoundError) Error() string {
	return fmt.Sprintf("package %s, less its tests and files with other build tags, has no %s %s", e.Package, e.What, e.Name)
}

// A CompileError says that a package is there, but does not compile.
type CompileError struct {
	Package string
	Err     error
}

func (e *CompileError) Error() string {
	return fmt.Sprintf("package %s does not compile: %v", e.Package, e.Err)
}
func (e *CompileError) Unwrap() error { return e.Err }

// ErrNoPackage is in the error for an import path that leads to no package.
var ErrNoPackage = errors.New("this module neither has nor requires it")

// isUnknownPackage reports whether the go command's message says that of the package itself, and
// not of one that it imports.
func isUnknownPackage(message, path string) bool {
	for _, words := range []string{"providing package %s:", "provides package %s;", "provides package %s:", "package %s is not in std"} {
		if strings.Contains(message, fmt.Sprintf(words, path)) {
			return true
		}
	}
	return false
}

// CheckGoVersion returns an error if the user's Go is a later release than the one that built
// serbench. Types are read with the go/types that is linked in, which misreads a later compiler's
// output, and could then miss a method or blame the user's code.
func CheckGoVersion(built, users string) error {
	built, _, _ = strings.Cut(built, " ")
	if !version.IsValid(built) || version.Compare(version.Lang(users), version.Lang(built)) <= 0 {
		return nil
	}
	return fmt.Errorf("this serbench was built with %s, and cannot read code that %s compiles; rebuild serbench with that Go, "+
		"by running `GOTOOLCHAIN=%[2]s go install ./cmd/serbench` in its source folder", built, users)
}
