package catalog

import (
	"go/version"
	"slices"
)

// A Standard says how a library's packages are called in the Go versions that include it.
type Standard struct {
	Since string // as in a go line
	// Imports holds the standard package for each of the module's.
	Imports map[string]string
}

const jsonv2Module = "github.com/go-json-experiment/json"

func jsonv2InGo() *Standard {
	return &Standard{Since: "1.27", Imports: map[string]string{
		jsonv2Module:               "encoding/json/v2",
		jsonv2Module + "/jsontext": "encoding/json/jsontext",
		jsonv2Module + "/v1":       "encoding/json",
	}}
}

// StandardIn returns the entry's [Standard] if a release of Go, such as go1.27.3, has the library.
// Otherwise it returns nil.
func (e Entry) StandardIn(release string) *Standard {
	if e.Standard == nil || version.Compare(version.Lang(release), "go"+e.Standard.Since) < 0 {
		return nil
	}
	return e.Standard
}

// LibraryIn returns the library's module, or its package if a release of Go has it.
func (e Entry) LibraryIn(release string) string {
	if s := e.StandardIn(release); s != nil {
		return s.Imports[e.Module]
	}
	return e.Module
}

// StandardEntries returns those whose libraries a release of Go has taken in.
func StandardEntries(release string) []Entry {
	return slices.DeleteFunc(All(), func(e Entry) bool { return e.StandardIn(release) == nil })
}
