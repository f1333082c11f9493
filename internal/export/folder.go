package export

import (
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

	"serbench/internal/emit"
	"serbench/internal/output"
	"serbench/internal/schema"
)

// manifestName is the file in which an export records what it wrote.
const manifestName = "serbench.json"

type manifest struct {
	About  string            `json:"about"`
	Format string            `json:"format"`
	Files  map[string]string `json:"files"` // the SHA-256 of each
	Root   string            `json:"root"`
	Shapes map[string]shape  `json:"shapes"`
}

const about = "Written by serbench export. Keep it: the next export needs it to stay compatible with stored bytes."

// A folder is where a package is exported to.
type folder struct {
	Dir        string
	ImportPath string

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

	data, err := os.ReadFile(filepath.Join(dir, manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	} else if err != nil {
		return nil, err
	}
	if json.Unmarshal(data, &f.last) != nil || f.last.About == "" || f.last.Shapes == nil {
		return nil, fmt.Errorf("%s is damaged, or was not written by serbench", filepath.Join(dir, manifestName))
	}
	return f, nil
}

// packageName makes a package name of the last element of a path.
func packageName(dir string) string {
	name := strings.ToLower(strings.Join(schema.Words(schema.Snake(filepath.Base(dir))), ""))
	if token.IsKeyword(name) || name == "main" {
		return name + "codec"
	}
	return name
}

func sum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// write replaces the last export's files with these. It changes nothing if that would
// touch a file that it didn't write, or one that has been edited since.
func (f *folder) write(files emit.Files, m manifest) error {
	m.About, m.Files = about, map[string]string{}
	for name, data := range files {
		m.Files[name] = sum(data)
	}
	var stale []string
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(files)), slices.Sorted(maps.Keys(f.last.Files))) {
		at := filepath.Join(f.Dir, filepath.FromSlash(name))
		data, err := os.ReadFile(at)
		switch ours := f.last.Files[name]; {
		case !filepath.IsLocal(name) || errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case sum(data) == m.Files[name]: // as an export that was cut short leaves it
		case ours == "":
			return fmt.Errorf("%s exists and was not written by serbench; choose another -output", at)
		case ours != sum(data):
			return fmt.Errorf("%s has been edited since it was exported; move it away first", at)
		case files[name] == nil:
			stale = append(stale, at)
		}
	}

	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	if f.newModule {
		files["go.mod"] = fmt.Appendf(nil, "module %s\n\ngo 1.26\n", f.ImportPath)
	}
	files[manifestName] = append(text, '\n')
	// The manifest goes last, so that it never speaks of files that aren't there.
	for _, name := range append(slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(n string) bool { return n == manifestName }), manifestName) {
		if err := output.Replace(filepath.Join(f.Dir, filepath.FromSlash(name)), files[name]); err != nil {
			return err
		}
	}
	for _, at := range stale {
		err = errors.Join(err, os.Remove(at))
	}
	return err
}
