package catalog

import (
	"cmp"
	"io/fs"

	"serbench"
)

// apiFolder returns the folder of the package that has a codec's codec.API.
func apiFolder(folder string) string { return "codec/api/" + folder }

// APIPackage returns the import path of the package with the codec's own API, or "" if it has none. Only a
// codec with one can be checked across a module.
func (e Entry) APIPackage() string {
	if _, err := fs.Stat(serbench.Sources(), "worker/"+apiFolder(e.Folder())); err != nil || e.Adapter.Kind != Generic || e.Adapter.IsPlain {
		return ""
	}
	return serbench.WorkerPath(apiFolder(e.Folder()))
}

// LibraryAPIPackage is [Entry.APIPackage], or else that of the library at its defaults.
func (e Entry) LibraryAPIPackage() string {
	plain := e
	plain.Codec, plain.Adapter.IsPlain = e.Codec.Plain(), false
	return cmp.Or(e.APIPackage(), plain.APIPackage())
}

// SourceFiles returns the paths, in serbench's sources, of the files that import the codec's library.
func (e Entry) SourceFiles() []string {
	name := e.Folder() + "/" + e.Folder() + ".go"
	if e.APIPackage() == "" {
		return []string{"support/adapter/" + name}
	}
	return []string{"support/adapter/" + name, "worker/" + apiFolder(name)}
}
