package catalog

import (
	"io/fs"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/modfile"

	"serbench"
)

// OwnModule stands in for the module of a row that serbench implements itself.
const OwnModule = "serbench"

// OwnVersion returns the version of this program.
func OwnVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// PinnedVersions returns, by module, the versions that workers get of the libraries which
// the user's module does not use.
func PinnedVersions() (map[string]string, error) {
	data, err := fs.ReadFile(serbench.Sources(), "go.mod")
	if err != nil {
		return nil, err
	}
	mod, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		return nil, err
	}
	versions := map[string]string{}
	for _, r := range mod.Require {
		versions[r.Mod.Path] = r.Mod.Version
	}
	return versions, nil
}

// Version returns the library's version among versions, or standard for a package of Go's own.
func (e Entry) Version(versions map[string]string, standard string) string {
	switch {
	case e.Adapter.Kind == Own && e.Adapter.Functions.Module != "":
		return versions[e.Adapter.Functions.Module]
	case strings.HasPrefix(e.LibraryIn(standard), "encoding/"), e.Adapter.Kind == Own:
		return standard
	case e.Module == OwnModule:
		return OwnVersion()
	}
	return versions[e.Module]
}
