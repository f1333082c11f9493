package export

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/enums"
	"serbench/internal/layout"
	"serbench/internal/output"
	"serbench/internal/printable"
	"serbench/internal/schema"
	"serbench/worker/unit"
)

// manifestName is the file in which an export records what it wrote.
const manifestName = "serbench.json"

// manifestVersion goes up with a change that an older serbench must not export over.
const manifestVersion = 5

type manifest struct {
	About       string `json:"about"`
	Version     int    `json:"version"`
	Codec       string `json:"codec"`
	Format      string `json:"format"`
	Message     string `json:"message,omitempty"` // the type's name in protobuf, if it is a message
	Generations int    `json:"generations"`
	// ReadsEmpty is set if the folder's package once wrote a compressed file of no records as no bytes.
	ReadsEmpty bool              `json:"reads_empty,omitempty"`
	Files      map[string]string `json:"files"` // the SHA-256 of each
	// DictionaryIsScrubbed is set if the folder's dictionary was trained without rare values.
	DictionaryIsScrubbed bool            `json:"dictionary_is_scrubbed,omitempty"`
	Constants            enums.Constants `json:"constants,omitempty"`
	// Signature is set once the folder has taken over from another format. From names that for as long
	// as it is still read, and Old has the numbers and keys of its fields.
	Signature signature      `json:"signature,omitzero"`
	From      string         `json:"from,omitempty"`
	Old       *layout.Memory `json:"old,omitempty"`
	layout.Memory
}

// listing returns the manifest of files.
func (m manifest) listing(files emit.Files) ([]byte, error) {
	m.About, m.Version, m.Files = about, manifestVersion, map[string]string{}
	for name, data := range files {
		m.Files[name] = sum(data)
	}
	text, err := json.MarshalIndent(m, "", "  ")
	return append(text, '\n'), err
}

const about = "Written by serbench export. Keep it: the next export needs it to stay compatible with stored bytes."

// A folder is where a package is exported to.
type folder struct {
	Dir        string
	ImportPath string

	existing  string // the folder, or the nearest above it that exists
	newModule bool
	last      manifest
}

// openFolder looks at the folder, which needn't exist, and at what was exported to it before.
func openFolder(dir string) (*folder, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{Dir: dir}
	for root := abs; f.ImportPath == ""; root = filepath.Dir(root) {
		if info, err := os.Stat(root); err == nil && info.IsDir() && f.existing == "" {
			f.existing = root
		}
		if mod, err := os.ReadFile(filepath.Join(root, "go.mod")); err == nil {
			below, _ := filepath.Rel(root, abs)
			f.ImportPath = path.Join(modfile.ModulePath(mod), filepath.ToSlash(below))
		} else if root == filepath.Dir(root) {
			f.ImportPath, f.newModule = packageName(abs), true
		}
	}
	if err := module.CheckImportPath(f.ImportPath); err != nil {
		return nil, fmt.Errorf("%s cannot be a Go package: %w", dir, err)
	}

	// A folder that can't be read as a package has no name to clash with.
	if p, err := build.ImportDir(abs, 0); err == nil && p.Name != packageName(f.ImportPath) {
		return nil, fmt.Errorf("%s holds the package %s; export to a folder of its own", dir, p.Name)
	}

	data, err := f.read(manifestName)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	} else if err != nil {
		return nil, err
	}
	if json.Unmarshal(data, &f.last) != nil || f.last.About == "" || f.last.Shapes == nil {
		return nil, fmt.Errorf("%s is damaged, or was not written by serbench", filepath.Join(dir, manifestName))
	}
	if f.last.Version > manifestVersion {
		return nil, fmt.Errorf("%s was exported by a newer serbench", dir)
	}
	return f, nil
}

// readsEmpty returns the next manifest's [manifest.ReadsEmpty].
func (f *folder) readsEmpty() bool {
	z, _ := catalog.Entry{}.Compressor(unit.ParseChoice(f.last.Codec).Compression)
	return f.last.ReadsEmpty || f.last.Version < 4 && z.WroteNothingForNoRecords()
}

// newGoLine is that of a module that the export makes.
const newGoLine = "1.26"

// packageName makes a package name of the last element of a path.
func packageName(dir string) string {
	name := strings.ToLower(strings.Join(schema.Words(schema.Snake(filepath.Base(dir))), ""))
	if token.IsKeyword(name) || name == "main" {
		return name + "codec"
	}
	return name
}

// sum disregards the line ends that git may give a checkout.
func sum(data []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
}

func (f *folder) at(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

func (f *folder) read(name string) ([]byte, error) { return os.ReadFile(f.at(name)) }

// readUnedited returns a file of the last export.
func (f *folder) readUnedited(name string) ([]byte, error) {
	data, err := f.read(name)
	if err == nil && sum(data) != f.last.Files[name] {
		err = errors.New(name + " has been edited")
	}
	return data, err
}

// check returns an error unless the folder holds files.
func (f *folder) check(files emit.Files) error {
	var stale []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if data, err := f.read(name); err != nil || sum(data) != sum(files[name]) {
			stale = append(stale, name)
		}
	}
	if stale != nil {
		return fmt.Errorf("%s is out of date, in %s; export again, as with go generate", f.Dir, printable.List(stale, 4))
	}
	return nil
}

// write replaces the last export's files with these. It changes nothing if that would
// touch a file that it didn't write, or one that has been edited since.
func (f *folder) write(files emit.Files) error {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return name == manifestName })
	var stale []string
	for _, name := range slices.Concat(names, slices.Sorted(maps.Keys(f.last.Files))) {
		data, err := f.read(name)
		switch ours := f.last.Files[name]; {
		case !filepath.IsLocal(name) || errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case files[name] != nil && sum(data) == sum(files[name]): // as an export that was cut short leaves it
		case ours == "":
			return fmt.Errorf("%s exists and was not written by serbench; choose another -output", f.at(name))
		case ours != sum(data):
			return fmt.Errorf("%s has been edited since it was exported; move it away first", f.at(name))
		case files[name] == nil:
			stale = append(stale, name)
		}
	}

	if f.newModule {
		if err := output.Replace(f.at("go.mod"), fmt.Appendf(nil, "module %s\n\ngo %s\n", f.ImportPath, newGoLine)); err != nil {
			return err
		}
	}
	// The manifest goes last, so that it never speaks of files that aren't there.
	for _, name := range append(names, manifestName) {
		if err := output.Replace(f.at(name), files[name]); err != nil {
			return err
		}
	}
	var err error
	for _, name := range stale {
		err = errors.Join(err, os.Remove(f.at(name)))
		for dir := path.Dir(name); dir != "." && os.Remove(f.at(dir)) == nil; { // which fails unless it is empty now
			dir = path.Dir(dir)
		}
	}
	return err
}
